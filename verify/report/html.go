package report

import (
	"errors"
	"io"

	"github.com/stele-tools/stele/verify"
)

// HTML writes one self-contained page.
func HTML(io.Writer, *verify.Result) error { return errors.ErrUnsupported }
