package wire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
	"pgregory.net/rapid"
)

type sample struct {
	Name   string            `msgpack:"name"`
	Count  int64             `msgpack:"count"`
	Data   []byte            `msgpack:"data"`
	Nested []sample          `msgpack:"nested"`
	Table  map[string]string `msgpack:"table"`
}

var errCount = errors.New("count is over 255")

func (s sample) Validate() error {
	if s.Count > 255 {
		return errCount
	}
	return nil
}

var hostile = map[string]string{
	"empty":                    "",
	"huge array":               "81a66e6573746564ddffffffff",
	"huge bin":                 "81a464617461c6ffffffff",
	"huge map":                 "dfffffffff",
	"huge map key":             "81dbffffffff",
	"deep unknown field":       "81a178" + strings.Repeat("91", maxDepth) + "00",
	"extension":                "d6ff00000000",
	"unused code":              "c1",
	"trailing byte":            "8000",
	"cut length":               "dc00",
	"cut integer":              "cd01",
	"map without its value":    "81a178",
	"string that is not UTF-8": "81a46e616d65a1ff",
}

func unhex(t testing.TB, s string) []byte {
	t.Helper()
	data, err := hex.DecodeString(s)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestHostileMessagesNeverReachTheDecoder(t *testing.T) {
	for name, data := range hostile {
		if err := guard(unhex(t, data)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: guard returned %v", name, err)
		}
		if err := Unmarshal(unhex(t, data), new(sample)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: Unmarshal returned %v", name, err)
		}
	}
	if err := guard(unhex(t, strings.Repeat("91", maxDepth)+"00")); err != nil {
		t.Errorf("nesting at the limit: %v", err)
	}
}

func TestMarshalIsCompactEveryTimeAndUnmarshalValidates(t *testing.T) {
	for range 2 { // the second call reuses the encoder
		if data, err := Marshal(int64(5)); err != nil || !bytes.Equal(data, []byte{5}) {
			t.Fatalf("got %x, %v", data, err)
		}
	}
	data, _ := Marshal(sample{Count: 300})
	if err := Unmarshal(data, new(sample)); !errors.Is(err, errCount) {
		t.Errorf("got %v", err)
	}
}

func TestCompactCodecAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.Int64(), 0, 40).Draw(t, "numbers")
		blob := make([]byte, rapid.SampledFrom([]int{1, 255, 256, 65535, 65536}).Draw(t, "size"))
		ours := AppendArray(AppendArray(nil, 2), len(numbers))
		for _, n := range numbers {
			ours = AppendInt(ours, n)
		}
		ours = AppendBinary(ours, blob)
		if theirs, _ := Marshal([]any{append([]int64{}, numbers...), blob}); !bytes.Equal(ours, theirs) {
			t.Fatalf("the library encodes %v differently", numbers)
		}
		r := NewReader(ours)
		r.Array(2, 2)
		for i := range r.Array(0, 40) {
			if got := r.Int(math.MinInt64, math.MaxInt64); got != numbers[i] {
				t.Fatalf("read %d, wrote %d", got, numbers[i])
			}
		}
		if got, _ := r.Binary(); r.Err() != nil || !bytes.Equal(got, blob) {
			t.Fatalf("read %d bytes, %v", len(got), r.Err())
		}
	})
}

func TestReaderRefusesWhatIsOutOfRange(t *testing.T) {
	for _, data := range []string{"91cd012c", "91ff", "91cfffffffffffffffff", "91a0", "90", "920101", "01"} {
		r := NewReader(unhex(t, data))
		r.Array(1, 1)
		if n := r.Int(0, 255); n != 0 || !errors.Is(r.Err(), ErrMalformed) {
			t.Errorf("%s: read %d, %v", data, n, r.Err())
		}
	}
}

func TestFrames(t *testing.T) {
	var stream bytes.Buffer
	if err := WriteFrame(&stream, []byte("hello")); err != nil {
		t.Fatal(err)
	}
	whole := stream.Bytes()
	if string(whole) != "\x00\x00\x00\x05hello" {
		t.Fatalf("wrote %q", whole)
	}
	if got, err := ReadFrame(bytes.NewReader(whole), 5); string(got) != "hello" || err != nil {
		t.Errorf("read %q, %v", got, err)
	}
	if _, err := ReadFrame(bytes.NewReader(whole), 4); !errors.Is(err, ErrFrameTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
	for cut := range whole {
		want := io.ErrUnexpectedEOF
		if cut == 0 {
			want = io.EOF
		}
		if _, err := ReadFrame(bytes.NewReader(whole[:cut]), 5); !errors.Is(err, want) {
			t.Errorf("cut at %d: %v", cut, err)
		}
	}
}

func TestCompressionIsUsedOnlyWhereItPays(t *testing.T) {
	noise := make([]byte, 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	if out, smaller := Compress([]byte("head"), noise); smaller || string(out) != "head" {
		t.Errorf("noise was packed into %d bytes", len(out))
	}
	text := bytes.Repeat([]byte("sortie "), 300)
	packed, smaller := Compress(nil, text)
	if !smaller || len(packed) > 100 {
		t.Fatalf("text was packed into %d bytes", len(packed))
	}
	if got, err := Decompress(nil, packed, len(text)); err != nil || !bytes.Equal(got, text) {
		t.Errorf("unpacked %d bytes, %v", len(got), err)
	}
	if _, err := Decompress(nil, packed, len(text)-1); !errors.Is(err, ErrMalformed) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestText(t *testing.T) {
	for _, good := range []string{"Zoé", "한국어", "象棋", "👩‍🚀", "שלום"} {
		if err := CheckText("the name", good, 4); err != nil || Printable(good) != good {
			t.Errorf("%q: %v", good, err)
		}
	}
	for _, bad := range []string{"a\x1b[", "a\n", "\u009b", "\u202ex", "\u2028", "\xff"} {
		if CheckText("the name", bad, 4) == nil || CheckText("the name", Printable(bad), 4) != nil {
			t.Errorf("%q passed, or was not made printable", bad)
		}
	}
	if CheckText("the name", "abcde", 4) == nil {
		t.Error("five characters passed a limit of four")
	}
}

func FuzzGuard(f *testing.F) {
	for _, data := range hostile {
		f.Add(unhex(f, data))
	}
	good, _ := Marshal(sample{Name: "a", Data: []byte{1}, Nested: []sample{{Count: 7}}, Table: map[string]string{"k": "v"}})
	f.Add(good)
	f.Fuzz(func(t *testing.T, data []byte) {
		if guard(data) != nil {
			return
		}
		rest := bytes.NewReader(data)
		if err := msgpack.NewDecoder(rest).Skip(); err != nil || rest.Len() > 0 {
			t.Fatalf("the guard passed what the library does not read as one value: %v", err)
		}
		_ = Unmarshal(data, new(sample))
	})
}

func FuzzFrameAndBlock(f *testing.F) {
	packed, _ := Compress(nil, make([]byte, 200))
	f.Add(packed)
	f.Add([]byte("\x00\x00\x00\x02hi"))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 256
		frame, _ := ReadFrame(bytes.NewReader(data), limit)
		block, _ := Decompress(nil, data, limit)
		if len(frame) > limit || len(block) > limit {
			t.Fatalf("%d and %d bytes passed the limit", len(frame), len(block))
		}
	})
}
