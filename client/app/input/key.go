package input

import (
	"strconv"
	"strings"
)

// Key is a place on the keyboard, whatever the layout prints on it, or a button
// of a mouse or gamepad. A keyboard's are USB usage numbers, and are named after
// the US layout.
type Key uint16

// The keyboard.
const (
	KeyA Key = 4 + iota
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9
	Key0
	KeyEnter
	KeyEscape
	KeyBackspace
	KeyTab
	KeySpace
	KeyMinus
	KeyEquals
	KeyLeftBracket
	KeyRightBracket
	KeyBackslash
	KeyHash
	KeySemicolon
	KeyApostrophe
	KeyGrave
	KeyComma
	KeyPeriod
	KeySlash
	KeyCapsLock
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeyPrintScreen
	KeyScrollLock
	KeyPause
	KeyInsert
	KeyHome
	KeyPageUp
	KeyDelete
	KeyEnd
	KeyPageDown
	KeyRight
	KeyLeft
	KeyDown
	KeyUp
	KeyNumLock
	KeyNumDivide
	KeyNumMultiply
	KeyNumMinus
	KeyNumPlus
	KeyNumEnter
	KeyNum1
	KeyNum2
	KeyNum3
	KeyNum4
	KeyNum5
	KeyNum6
	KeyNum7
	KeyNum8
	KeyNum9
	KeyNum0
	KeyNumPeriod
)

// The keyboard's modifiers.
const (
	KeyLeftControl Key = 224 + iota
	KeyLeftShift
	KeyLeftAlt
	KeyLeftSuper
	KeyRightControl
	KeyRightShift
	KeyRightAlt
	KeyRightSuper
)

// The mouse.
const (
	MouseLeft Key = 512 + iota
	MouseMiddle
	MouseRight
)

// A gamepad, named as an Xbox's is: PadA is the lowest of the four. PadUp is on
// the cross, and StickUp is the left stick pushed that way.
const (
	PadA Key = 528 + iota
	PadB
	PadX
	PadY
	PadBack
	PadGuide
	PadStart
	PadL3
	PadR3
	PadLB
	PadRB
	PadUp
	PadDown
	PadLeft
	PadRight
	StickLeft
	StickRight
	StickUp
	StickDown
	RightStickLeft
	RightStickRight
	RightStickUp
	RightStickDown
	PadLT
	PadRT
)

// Device is what a player holds.
type Device uint8

// The devices.
const (
	Keyboard Device = iota
	Mouse
	Gamepad
)

// Device returns the device that has the key.
func (k Key) Device() Device {
	switch {
	case k >= PadA:
		return Gamepad
	case k >= MouseLeft:
		return Mouse
	default:
		return Keyboard
	}
}

var keyNames = func() map[Key]string {
	names := map[Key]string{}
	for first, run := range map[Key]string{
		KeyA: `a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 enter escape backspace tab space minus
		equals left_bracket right_bracket backslash hash semicolon apostrophe grave comma period slash caps_lock f1 f2
		f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 print_screen scroll_lock pause insert home page_up delete end page_down right
		left down up num_lock num_divide num_multiply num_minus num_plus num_enter num_1 num_2 num_3 num_4 num_5 num_6
		num_7 num_8 num_9 num_0 num_period`,
		KeyLeftControl: `left_control left_shift left_alt left_super right_control right_shift right_alt right_super`,
		MouseLeft:      `mouse_left mouse_middle mouse_right`,
		PadA: `pad_a pad_b pad_x pad_y pad_back pad_guide pad_start pad_l3 pad_r3 pad_lb pad_rb pad_up pad_down pad_left
		pad_right stick_left stick_right stick_up stick_down right_stick_left right_stick_right right_stick_up
		right_stick_down pad_lt pad_rt`,
	} {
		for i, name := range strings.Fields(run) {
			names[first+Key(i)] = name
		}
	}
	return names
}()

// String returns the key's name in the settings file.
func (k Key) String() string {
	if name, named := keyNames[k]; named {
		return name
	}
	return "key_" + strconv.Itoa(int(k))
}

// Reserved reports whether the client keeps the key, so that no game's control may have it.
func (k Key) Reserved() bool {
	return k == KeyEscape || k == KeyEnter || k == KeyF3 || k == KeyF11 || k == PadStart || k == PadBack || k == PadGuide
}
