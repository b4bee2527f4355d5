// Package report shows one verify.Result as text, JSON, CSV or a web page.
//
// Much of a result is text from a dataset, whose author is not trusted. It
// stays text in every view: it cannot send control codes to a terminal,
// markup to a browser or a formula to a spreadsheet.
package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// isUnsafe reports a character that moves a terminal's cursor, or reorders the text around it.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == utf8.RuneError
}

// Clean makes untrusted text one harmless line, showing what it replaces as escapes.
func Clean(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var clean strings.Builder
	for _, r := range strings.TrimRight(text, "\r\n") {
		if isUnsafe(r) {
			clean.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// JSON writes any of stele's results. JSON itself escapes only some control codes, so this escapes the rest.
func JSON[T any](w io.Writer, value T) error {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	safe := make([]byte, 0, len(text)+1)
	for _, r := range string(text) {
		if r > '~' && isUnsafe(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	_, err = w.Write(append(safe, '\n'))
	return err
}
