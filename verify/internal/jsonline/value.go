package jsonline

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Value is checked but undecoded JSON, in the memory of its line. An absent one is nil.
type Value []byte

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return len(v) == 0 || v[0] == 'n' }

// IsTrue reports whether v is true.
func (v Value) IsTrue() bool { return len(v) > 0 && v[0] == 't' }

// IsFalse reports whether v is false, which an absent value is not.
func (v Value) IsFalse() bool { return len(v) > 0 && v[0] == 'f' }

// Bytes returns a string's content, nothing for null, and any other value as it is written.
func (v Value) Bytes() []byte {
	if v.IsNull() {
		return nil
	} else if !v.IsString() {
		return v
	}
	if last := len(v) - 1; plainUntil(v, 1) == last {
		return v[1:last]
	}
	// The only possible error is of invalid Unicode, which comes out as U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(v)), v)
	return text
}

// Text returns a copy of Bytes.
func (v Value) Text() string { return string(v.Bytes()) }

// Float returns a finite number.
func (v Value) Float() (float64, bool) {
	f, err := strconv.ParseFloat(string(v), 64)
	return f, err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
}

// Int returns a whole number that a float holds exactly, however it is written.
func (v Value) Int() (int64, bool) {
	f, ok := v.Float()
	if !ok || f != math.Trunc(f) || math.Abs(f) >= 1<<53 {
		return 0, false
	}
	return int64(f), true
}

// Members passes each member of an object to visit. Other values have none.
func (v Value) Members(visit func(key []byte, value Value)) {
	if len(v) > 0 && v[0] == '{' {
		s := scanner{data: v}
		s.container(0, '}', visit)
	}
}

// Get returns one member of an object.
func (v Value) Get(name string) (found Value) {
	v.Members(func(key []byte, value Value) {
		if string(key) == name {
			found = value
		}
	})
	return found
}

// Items passes each item of an array to visit. Other values have none.
func (v Value) Items(visit func(Value)) {
	if len(v) > 0 && v[0] == '[' {
		s := scanner{data: v}
		s.container(0, ']', func(_ []byte, item Value) { visit(item) })
	}
}

// AppendCanonical appends bytes that are equal for two values exactly if the
// values are: key order is irrelevant, and numbers compare exactly by value.
func (v Value) AppendCanonical(out []byte) []byte {
	switch {
	case v.IsNull():
		return append(out, 'n')
	case v.IsString():
		return appendSized(out, v.Bytes())
	case v[0] == '[':
		out = append(out, '[')
		v.Items(func(item Value) { out = item.AppendCanonical(out) })
		return append(out, ']')
	case v[0] == '{':
		return v.appendObject(out)
	case v[len(v)-1]-'0' <= 9:
		return appendNumber(out, string(v))
	}
	return append(out, v...)
}

func appendSized(out, text []byte) []byte {
	out = strconv.AppendInt(append(out, '"'), int64(len(text)), 10)
	return append(append(out, ':'), text...)
}

func (v Value) appendObject(out []byte) []byte {
	type member struct{ key, value []byte }
	members := make([]member, 0, 8)
	v.Members(func(key []byte, value Value) { members = append(members, member{key, value}) })
	slices.SortStableFunc(members, func(a, b member) int { return bytes.Compare(a.key, b.key) })
	out = append(out, '{')
	for i, m := range members {
		if i+1 == len(members) || !bytes.Equal(m.key, members[i+1].key) {
			out = Value(m.value).AppendCanonical(appendSized(out, m.key))
		}
	}
	return append(out, '}')
}

// appendNumber writes the significant digits and their power of ten, without
// ever computing the number: 1e999999999 is a few bytes of input.
func appendNumber(out []byte, number string) []byte {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if out = append(out, '#'); significant == "" {
		return append(out, ';')
	} else if negative {
		out = append(out, '-')
	}
	out = append(append(out, significant...), 'e')
	const longestExponent = 1000 // past it, reading the digits is slow, and they compare as written
	shift := int64(len(digits) - len(significant) - len(fraction))
	if exponent == "" {
		return append(strconv.AppendInt(out, shift, 10), ';')
	}
	power := big.NewInt(shift)
	if len(exponent) > longestExponent {
		out = append(append(out, exponent...), '+')
	} else if written, ok := new(big.Int).SetString(exponent, 10); ok {
		power.Add(power, written)
	}
	return append(power.Append(out, 10), ';')
}
