package wire

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
)

// Marshal encodes v as msgpack, with compact integers, and with the keys of
// string maps sorted so that equal values give equal bytes.
func Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&out)
	encoder.UseCompactInts(true) // Reset turns both options off
	encoder.SetSortMapKeys(true)
	if err := encoder.Encode(v); err != nil {
		return nil, fmt.Errorf("encode %T: %w", v, err)
	}
	return out.Bytes(), nil
}

// Unmarshal guards data, decodes it into v and, if v has a method
// Validate() error, returns what that does.
//
// v must point to a zero value, since absent fields are left as they are. Its
// integers should be 64 bits wide with their ranges checked in Validate, since
// the decoder truncates silently. It must hold no interface and no time.Time.
func Unmarshal(data []byte, v any) error {
	if err := guard(data); err != nil {
		return err
	}
	if err := msgpack.Unmarshal(data, v); err != nil {
		return malformed("%s", Printable(err.Error()))
	}
	if message, validates := v.(interface{ Validate() error }); validates {
		return message.Validate()
	}
	return nil
}
