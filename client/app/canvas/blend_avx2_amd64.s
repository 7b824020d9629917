#include "textflag.h"

// The places of eight pixels, to compare with the number that are left.
DATA places<>+0(SB)/8, $0x0000000100000000
DATA places<>+8(SB)/8, $0x0000000300000002
DATA places<>+16(SB)/8, $0x0000000500000004
DATA places<>+24(SB)/8, $0x0000000700000006
GLOBL places<>(SB), RODATA|NOPTR, $32

// These work on pixels that are widened to 16 bits a channel.

// TIMES scales pixels by k/256.
#define TIMES(k, pixels) \
	VPMULLW k, pixels, pixels; \
	VPSRLW  $8, pixels, pixels

// HIDE scales the pixels under others by what those let through, and leaves
// the others' alpha in Y4.
#define HIDE(over, under) \
	VPSHUFLW $0xff, over, Y4; \
	VPSHUFHW $0xff, Y4, Y4;   \
	VPSUBW   Y4, Y9, Y5;      \
	TIMES(Y5, under)

// PLAIN draws pixels over others as they are.
#define PLAIN(over, under) \
	HIDE(over, under); \
	VPADDW under, over, over

// LIT draws them faded, and with the flash.
#define LIT(over, under) \
	TIMES(Y10, over);   \
	PLAIN(over, under); \
	TIMES(Y11, Y4);     \
	VPADDW Y4, over, over

// WIDEN spreads the eight pixels in low over low and high.
#define WIDEN(low, high) \
	VPUNPCKHBW Y8, low, high; \
	VPUNPCKLBW Y8, low, low

// func blendAVX2(dst, src []uint32, fade, flash uint32)
TEXT ·blendAVX2(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVL fade+48(FP), R8
	MOVL flash+52(FP), R9

	VPXOR        Y8, Y8, Y8    // Y8: 0 in each channel
	VPCMPEQB     Y12, Y12, Y12
	VPSRLW       $15, Y12, Y9
	VPSLLW       $8, Y9, Y9    // Y9: 256
	VPSLLD       $24, Y12, Y12 // Y12: each pixel's alpha bits
	VMOVD        R8, X10
	VPBROADCASTW X10, Y10      // Y10: fade
	VMOVD        R9, X11
	VPBROADCASTD X11, Y11
	VPUNPCKLBW   Y8, Y11, Y11  // Y11: flash, widened
	XORL         $256, R8
	ORL          R9, R8        // R8: 0 if the pixels are drawn as they are
	JMP          test

next:
	VMOVDQU (SI), Y0
	VPTEST  Y0, Y0
	JEQ     advance // all eight are clear
	TESTL   R8, R8
	JNE     lit
	VPTEST  Y12, Y0
	JCS     store   // all eight are opaque

	VMOVDQU   (DI), Y2
	WIDEN(Y0, Y1)
	WIDEN(Y2, Y3)
	PLAIN(Y0, Y2)
	PLAIN(Y1, Y3)
	VPACKUSWB Y1, Y0, Y0 // light that overflows stops at white
	JMP       store

lit:
	VMOVDQU   (DI), Y2
	WIDEN(Y0, Y1)
	WIDEN(Y2, Y3)
	LIT(Y0, Y2)
	LIT(Y1, Y3)
	VPACKUSWB Y1, Y0, Y0

store:
	VMOVDQU Y0, (DI)

advance:
	ADDQ $32, SI
	ADDQ $32, DI

test:
	SUBQ $8, CX
	JGE  next
	ADDQ $8, CX
	JEQ  done

	// Fewer than eight are left. The mask in Y7 keeps to them.
	VMOVD        CX, X7
	VPBROADCASTD X7, Y7
	VPCMPGTD     places<>(SB), Y7, Y7
	VPMASKMOVD   (SI), Y7, Y0
	VPMASKMOVD   (DI), Y7, Y2
	WIDEN(Y0, Y1)
	WIDEN(Y2, Y3)
	LIT(Y0, Y2)
	LIT(Y1, Y3)
	VPACKUSWB    Y1, Y0, Y0

	// A masked store is slow on many processors, so they go by four, two and one.
	TESTQ        $4, CX
	JEQ          two
	VMOVDQU      X0, (DI)
	VEXTRACTI128 $1, Y0, X0
	ADDQ         $16, DI

two:
	TESTQ   $2, CX
	JEQ     one
	VMOVQ   X0, (DI)
	VPSRLDQ $8, X0, X0
	ADDQ    $8, DI

one:
	TESTQ $1, CX
	JEQ   done
	VMOVD X0, (DI)

done:
	VZEROUPPER
	RET
