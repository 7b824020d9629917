#include "textflag.h"

// WIDEN spreads the four pixels in low over low and high, with 16 bits a channel.
#define WIDEN(low, high) \
	MOVO      low, high; \
	PUNPCKLBW X8, low;   \
	PUNPCKHBW X8, high

// ALPHA copies each widened pixel's alpha to all its channels.
#define ALPHA(from, to) \
	PSHUFLW $0xff, from, to; \
	PSHUFHW $0xff, to, to

// TIMES scales widened pixels by k/256.
#define TIMES(k, pixels) \
	PMULLW k, pixels; \
	PSRLW  $8, pixels

// HIDE scales widened pixels by what alpha lets through.
#define HIDE(alpha, pixels) \
	MOVO  X9, X7;    \
	PSUBW alpha, X7; \
	TIMES(X7, pixels)

// func blendFours(dst, src []uint32, fade, flash uint32)
TEXT ·blendFours(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVL fade+48(FP), R8
	MOVL flash+52(FP), R9

	PXOR       X8, X8       // X8: 0 in each channel
	MOVL       $256, AX
	MOVQ       AX, X9
	PSHUFLW    $0, X9, X9
	PUNPCKLQDQ X9, X9       // X9: 256
	MOVQ       R8, X10
	PSHUFLW    $0, X10, X10
	PUNPCKLQDQ X10, X10     // X10: fade
	MOVQ       R9, X11
	PUNPCKLBW  X8, X11
	PUNPCKLQDQ X11, X11     // X11: flash, widened
	PCMPEQB    X12, X12     // X12: every bit set
	XORL       $256, R8
	ORL        R9, R8       // R8: 0 if the pixels are drawn as they are
	JMP        test

next:
	MOVOU    (SI), X0
	MOVO     X0, X1
	PCMPEQB  X8, X1
	PMOVMSKB X1, AX
	CMPL     AX, $0xffff
	JEQ      advance     // all four are clear
	TESTL    R8, R8
	JNE      mix
	MOVO     X0, X1
	PCMPEQB  X12, X1
	PMOVMSKB X1, AX
	NOTL     AX
	TESTL    $0x8888, AX
	JEQ      store       // all four are opaque

mix:
	MOVOU (DI), X2
	WIDEN(X0, X1)
	WIDEN(X2, X3)
	TIMES(X10, X0)
	TIMES(X10, X1)
	ALPHA(X0, X4)
	ALPHA(X1, X5)
	HIDE(X4, X2)
	HIDE(X5, X3)
	TIMES(X11, X4)
	TIMES(X11, X5)
	PADDW    X2, X0
	PADDW    X3, X1
	PADDW    X4, X0
	PADDW    X5, X1
	PACKUSWB X1, X0 // light that overflows stops at white

store:
	MOVOU X0, (DI)

advance:
	ADDQ $16, SI
	ADDQ $16, DI

test:
	SUBQ $4, CX
	JGE  next
	RET

// EVERY puts the low 16 bits of a register in all channels.
#define EVERY(from, to) \
	MOVQ       from, to;   \
	PSHUFLW    $0, to, to; \
	PUNPCKLQDQ to, to

// TOWARD moves widened pixels toward others, by the fraction of a place.
#define TOWARD(place, other, pixels) \
	MOVO   place, X6;     \
	PSRLW  $8, X6;        \
	PSUBW  pixels, other; \
	PMULLW X6, other;     \
	PSLLW  $8, pixels;    \
	PADDW  other, pixels; \
	PSRLW  $8, pixels

// func sample(row, pix []uint32, w, h, u, v, du, dv int)
TEXT ·sample(SB), NOSPLIT, $0-96
	MOVQ row_base+0(FP), DI
	MOVQ row_len+8(FP), CX
	MOVQ pix_base+24(FP), SI
	MOVQ w+48(FP), R8
	MOVQ h+56(FP), R9
	MOVQ u+64(FP), R10
	MOVQ v+72(FP), R11
	MOVQ du+80(FP), R12
	MOVQ dv+88(FP), R13
	LEAQ -1(R8), DX
	DECQ R9
	PXOR X8, X8
	EVERY(R10, X10) // X10 to X13: the fractions of u, v, du and dv
	EVERY(R11, X11)
	EVERY(R12, X12)
	EVERY(R13, X13)
	JMP  test

next:
	PXOR X0, X0
	MOVQ R10, AX
	SARQ $16, AX
	CMPQ AX, DX
	JCC  store   // left or right of the picture
	MOVQ R11, BX
	SARQ $16, BX
	CMPQ BX, R9
	JCC  store   // above or below it

	IMULQ     R8, BX
	ADDQ      AX, BX
	MOVQ      (SI)(BX*4), X0
	ADDQ      R8, BX
	MOVQ      (SI)(BX*4), X1
	PUNPCKLBW X8, X0
	PUNPCKLBW X8, X1
	TOWARD(X11, X1, X0)
	PSHUFD    $0xee, X0, X1
	TOWARD(X10, X1, X0)
	PACKUSWB  X0, X0

store:
	MOVL  X0, (DI)
	ADDQ  $4, DI
	ADDQ  R12, R10
	ADDQ  R13, R11
	PADDW X12, X10
	PADDW X13, X11

test:
	DECQ CX
	JGE  next
	RET
