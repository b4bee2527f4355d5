package sheet

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

const maxDigits = 120

var (
	errNotNumber = errors.New("is not a number; write it plainly, such as 1234.5, with no unit")
	errAmbiguous = errors.New("is ambiguous: its separator may mark thousands or decimals; write it with no thousands separator, or add a 0 to its decimals")

	numberForm   = regexp.MustCompile(`^([-+]?)([\d.,' ]*\d[.,]?)([eE][-+]?\d{1,3})?$`)
	groupedForm  = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+|( \d{3})+|('\d{3})+)$`)
	typographic  = strings.NewReplacer("−", "-", "’", "'")
	groupRemover = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

// A numeral is a number taken apart at its decimal mark.
type numeral struct {
	sign, whole, mark, fraction, exponent string
	ambiguous                             bool // such as 1,234: the mark may separate thousands
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

func splitNumber(text string) (n numeral, ok bool) {
	if len(text) > maxDigits {
		return n, false
	}
	body := text
	if whole, fraction, _ := strings.Cut(text, "."); whole == "" || !isDigits(whole) || !isDigits(fraction) {
		parts := numberForm.FindStringSubmatch(typographic.Replace(norm.NFKC.String(text)))
		if parts == nil {
			return n, false
		}
		n.sign, body, n.exponent = parts[1], parts[2], parts[3]
	}
	n.whole = body
	if i := strings.LastIndexAny(body, ".,"); i >= 0 && strings.Count(body, body[i:i+1]) == 1 {
		n.whole, n.mark, n.fraction = body[:i], body[i:i+1], body[i+1:]
		n.ambiguous = n.exponent == "" && len(n.fraction) == 3 && groupedForm.MatchString(body)
	}
	if !isDigits(n.whole) && groupedForm.MatchString(n.whole) {
		n.whole = groupRemover.Replace(n.whole)
	}
	return n, isDigits(n.whole) && isDigits(n.fraction)
}

// decimalMarks returns the marks of the file's numbers that have only one reading.
func (t *Table) decimalMarks() string {
	if t.marks == nil {
		marks, r := "", t.reader(t.text)
		for cells, err := r.Read(); err == nil; cells, err = r.Read() {
			row := Row{table: t, cells: cells}
			for _, column := range t.columns.Numeric {
				if n, ok := splitNumber(row.Text(column)); ok && !n.ambiguous && !strings.Contains(marks, n.mark) {
					marks += n.mark
				}
			}
		}
		if marks == "" && t.separator == ',' {
			marks = "."
		}
		t.marks = &marks
	}
	return *t.marks
}

func (t *Table) number(text string, whole bool) (decimal.Decimal, error) {
	n, ok := splitNumber(text)
	if !ok {
		return decimal.Zero, errNotNumber
	}
	if n.ambiguous && n.mark != t.decimalMarks() {
		if !whole || n.fraction == "000" {
			return decimal.Zero, errAmbiguous
		}
		n.whole, n.fraction = n.whole+n.fraction, ""
	}
	value, err := decimal.NewFromString(n.sign + "0" + n.whole + "." + n.fraction + n.exponent)
	if err != nil || value.Exponent() > maxDigits || value.Exponent() < -3*maxDigits {
		return decimal.Zero, errNotNumber
	}
	return value, nil
}

// Number returns a cell's exact value.
func (r *Row) Number(column string) decimal.Decimal {
	if r.Text(column) == "" {
		r.Fail(column, "")
		return decimal.Zero
	}
	value, err := r.table.number(r.Text(column), false)
	if err != nil {
		r.Fail(column, err.Error())
	}
	return value
}

// Count returns a cell that holds a whole number, zero or more.
func (r *Row) Count(column string) int64 {
	text := r.Text(column)
	if text == "" {
		r.Fail(column, "")
		return 0
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= 0 {
		return n
	}
	value, err := r.table.number(text, true)
	if err == nil && (!value.IsInteger() || value.IsNegative() || !value.BigInt().IsInt64()) {
		err = errors.New("is not a whole number, zero or more")
	}
	if err != nil {
		r.Fail(column, err.Error())
		return 0
	}
	return value.IntPart()
}
