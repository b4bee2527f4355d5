// Package jsonline reads JSON Lines fast enough to keep up with hashing. It
// checks a line's whole syntax but decodes only the values that are asked for.
//
// It accepts what encoding/json does, and also the bare NaN, Infinity and
// -Infinity that Python writes, which it reports. Of a repeated key, the last counts.
package jsonline

import (
	"bytes"
	"errors"
	"fmt"
)

// MaxDepth bounds the nesting of arrays and objects.
const MaxDepth = 100

var (
	errSyntax  = errors.New("is not a JSON object")
	errTooDeep = fmt.Errorf("is nested deeper than the limit of %d levels", MaxDepth)
)

// Object checks that line is one JSON object, and passes each of its members
// to visit. strict is false if the line holds a number that JSON does not allow.
func Object(line []byte, visit func(key []byte, value Value)) (strict bool, err error) {
	s := scanner{data: line}
	if s.space() != '{' || !s.container('}', visit) {
		if s.depth > MaxDepth {
			return false, errTooDeep
		}
		return false, errSyntax
	}
	if s.space(); s.at < len(line) {
		return false, errSyntax
	}
	return !s.nonFinite, nil
}

type scanner struct {
	data      []byte
	at, depth int
	nonFinite bool
}

// space skips white space, and returns the next byte, or 0 at the end.
func (s *scanner) space() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// container reads an object or an array, whose items have no key. visit may be nil.
func (s *scanner) container(closer byte, visit func(key []byte, value Value)) bool {
	if s.depth++; s.depth > MaxDepth {
		return false
	}
	s.at++
	for more := s.space() != closer; more; {
		var key Value
		if closer == '}' {
			if key = s.value(); !key.IsString() || s.space() != ':' {
				return false
			}
			s.at++
		}
		value := s.value()
		if value == nil {
			return false
		}
		if visit != nil {
			visit(key.Bytes(), value)
		}
		if next := s.space(); next == ',' {
			s.at++
		} else if more = false; next != closer {
			return false
		}
	}
	s.at++
	s.depth--
	return true
}

// value reads any value, and returns nil if there is none.
func (s *scanner) value() Value {
	var ok bool
	first := s.space()
	start := s.at
	switch first {
	case '"':
		ok = s.text()
	case '{':
		ok = s.container('}', nil)
	case '[':
		ok = s.container(']', nil)
	case 't', 'f', 'n':
		ok = s.skip("true") || s.skip("false") || s.skip("null")
	default:
		if ok = s.number(); !ok {
			s.at = start
			ok = s.skip("NaN") || s.skip("Infinity") || s.skip("-Infinity")
			s.nonFinite = true
		}
	}
	if !ok {
		return nil
	}
	return s.data[start:s.at]
}

func (s *scanner) skip(word string) bool {
	found := len(s.data)-s.at >= len(word) && string(s.data[s.at:s.at+len(word)]) == word
	if found {
		s.at += len(word)
	}
	return found
}

// endsRun marks the bytes that end a run of plain characters in a string.
var endsRun = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c == '"' || c == '\\'
	}
	return table
}()

func (s *scanner) text() bool {
	data := s.data
	for i := s.at + 1; i < len(data); i++ {
		if !endsRun[data[i]] {
			continue
		}
		rest := data[i+1:]
		switch {
		case data[i] == '"':
			s.at = i + 1
			return true
		case data[i] != '\\' || len(rest) == 0:
			return false
		case bytes.IndexByte([]byte(`"\/bfnrt`), rest[0]) >= 0:
			i++
		case rest[0] == 'u' && len(rest) > 4 && len(bytes.TrimLeft(rest[1:5], "0123456789abcdefABCDEF")) == 0:
			i += 5
		default:
			return false
		}
	}
	return false
}

func (s *scanner) number() bool {
	s.skip("-")
	if !s.skip("0") && !s.digits() || s.skip(".") && !s.digits() {
		return false
	}
	if s.skip("e") || s.skip("E") {
		_ = s.skip("+") || s.skip("-")
		return s.digits()
	}
	return true
}

func (s *scanner) digits() bool {
	start := s.at
	for s.at < len(s.data) && s.data[s.at]-'0' <= 9 {
		s.at++
	}
	return s.at > start
}
