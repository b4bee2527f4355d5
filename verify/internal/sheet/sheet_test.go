package sheet_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stele-tools/stele/verify/internal/sheet"
)

var columns = sheet.Columns{Required: []string{"time", "kind", "usd_amount"}, Optional: []string{"count"}, Numeric: []string{"usd_amount", "count"}}

// read gives each row as "time kind amount".
func read(text string) (string, error) {
	table, err := sheet.Read("t.csv", strings.NewReader(text), columns)
	if err != nil {
		return "", err
	}
	var rows []string
	for row := range table.Rows() {
		at, _ := row.Time("time")
		rows = append(rows, fmt.Sprint(at.Format(time.RFC3339Nano), " ", sheet.Keyword(row.Name("kind")), " ", row.Number("usd_amount")))
	}
	return strings.Join(rows, "; "), table.Err()
}

const clean = "time,kind,usd_amount\n2026-10-18T22:00:04Z,gas,0.0000025\n2026-10-19T01:30:00Z,seed,3150.25\n"

func TestEveryWayOfSavingGivesTheSameRows(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(clean, ",", "\t"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "UTF-16 with tabs": string(wide), "CRLF": with("\n", "\r\n"), "CR": with("\n", "\r"),
		"no last newline": strings.TrimSpace(clean), "semicolons": with(",", ";"), "decimal commas": with(",", ";", ".", ","), "bars": with(",", "|"),
		"quoted decimal commas": with("0.0000025", `"0,0000025"`, "3150.25", `"3150,25"`), "spaces": with(",", " , "),
		"thousands commas": with("3150.25", `"3,150.25"`), "thousands points": with(",", ";", "0.0", "0,0", "3150.25", "3.150,25"),
		"thousands spaces": with("3150.25", "3\u202f150.25"), "Swiss": with("3150.25", "3’150.25"), "full width": with("3150", "３１５０", "gas", "ｇａｓ"),
		"exponents": with("0.0000025", "2.5E-06", "3150.25", "3.15025e+3"), "capitals": strings.ToUpper(clean), "words": with("usd_amount", "USD Amount"),
		"a title": "Ledger, October\n\n" + clean, "a title with a quote": "The 5\" run\n" + clean, "sep=": "sep=;\n" + with(",", ";"),
		"empty rows": with("\n", "\n\n,,\n  \n"), "trailing separators": with("\n", ",\n"), "totals": clean + "Total,,3150.2500025\n",
		"a fence": "```csv\n" + clean + "```\n", "the header again": with("\n2026-10-19", "\ntime,kind,usd_amount\n2026-10-19"),
		"other columns": "note,usd_amount,kind,time\n\"a,\nb\",0.0000025,gas,2026-10-18T22:00:04Z\n\xe9,3150.25,seed,2026-10-19T01:30:00Z\n",
	} {
		if got, err := read(text); err != nil || got != "2026-10-18T22:00:04Z gas 0.0000025; 2026-10-19T01:30:00Z seed 3150.25" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDateSpellings(t *testing.T) {
	want := time.Date(2026, 10, 18, 22, 5, 0, 0, time.UTC)
	for _, typed := range []string{
		"2026-10-18T22:05:00Z", "2026-10-18T22:05:00", "2026-10-18 22:05:00", "2026-10-18 22:05", "2026-10-18t22:05:00.000z", "2026-10-18 22:05:00 UTC",
		"2026-10-19T03:35:00+05:30", "2026-10-18T23:05:00+0100", "2026-10-18 17:05:00-05", "2026-10-18 22:05:00 +0000 UTC", "2026/10/18 22:05", "18.10.2026 22:05:00",
		"18/10/2026 22:05", "10/18/2026 10:05:00 PM", "10/18/2026, 10:05\u202fpm", "18-10-2026 22:05", "18 Oct 2026 22:05", "18-Oct-2026 22:05:00",
		"Oct 18, 2026 10:05 PM", "October 18, 2026 at 10:05 PM", "Sun, 18 Oct 2026 22:05:00 GMT", "1792361100",
	} {
		if got, dateOnly, err := sheet.ParseTime(typed); err != nil || dateOnly || !got.Equal(want) {
			t.Errorf("%s: got %s, %t, %v", typed, got, dateOnly, err)
		}
	}
	if got, dateOnly, err := sheet.ParseTime("05/05/2026"); err != nil || !dateOnly || got.Month() != time.May {
		t.Errorf("a date alone: %s, %t, %v", got, dateOnly, err)
	}
	if got, _, err := sheet.ParseTime("2026-10-18 12:05 AM"); err != nil || got.Hour() != 0 {
		t.Errorf("just after midnight: %s, %v", got, err)
	}
	for _, typed := range []string{"03/04/2026", "03/04/2026 10:00", "18/10/26", "46313.92", "2026-02-30", "2026-10-18 25:00", "2026-10-18 22:05 EST", "2026-10-18 13:05 PM", "soon"} {
		if got, _, err := sheet.ParseTime(typed); err == nil {
			t.Errorf("%s was read as %s", typed, got)
		}
	}
}

func TestThreeDigitsAfterAMark(t *testing.T) {
	for text, want := range map[string]string{
		"time,kind,usd_amount\nT,a,1.234\n":                   "1.234",
		"time;kind;usd_amount\nT;a;1,234\nT;a;0,5\n":          "1.234",
		"time;kind;usd_amount\nT;a;1.234\nT;a;0.5\n":          "1.234",
		"time;kind;usd_amount\nT;a;0,234\n":                   "0.234",
		"time;kind;usd_amount\nT;a;1.234.567\n":               "1234567",
		"time;kind;usd_amount\nT;a;1,234\n":                   "ambiguous",
		"time;kind;usd_amount\nT;a;1.234\nT;a;0,5\n":          "ambiguous",
		"time,kind,usd_amount\nT,a,\"1,234\"\nT,a,0.5\n":      "ambiguous",
		"time;kind;usd_amount\nT;a;1,234\nT;a;0,5\nT;a;0.5\n": "ambiguous",
	} {
		got, err := read(strings.ReplaceAll(text, "T", "2026-10-18"))
		if first, _, _ := strings.Cut(got, ";"); want == "ambiguous" && !strings.Contains(fmt.Sprint(err), "t.csv:2: column usd_amount") || want != "ambiguous" && (err != nil || !strings.HasSuffix(first, " "+want)) {
			t.Errorf("%q: got %q, %v; want %s", text, got, err, want)
		}
	}
}

func TestCounts(t *testing.T) {
	for typed, want := range map[string]int64{"12": 12, "12.0": 12, "1.2E+01": 12, `"970,869"`: 970869, `"2,500,000"`: 2500000, "1.5": -1, "-1": -1, `"12,000"`: -1, "1e30": -1} {
		table, err := sheet.Read("t.csv", strings.NewReader("time,kind,usd_amount,count\nx,x,1,"+typed), columns)
		if err != nil {
			t.Fatal(err)
		}
		got := int64(0)
		for row := range table.Rows() {
			got = row.Count("count")
		}
		if (table.Err() != nil) != (want < 0) || want >= 0 && got != want {
			t.Errorf("%s: got %d, %v", typed, got, table.Err())
		}
	}
}

func TestWhatCannotBeReadNamesItsPlace(t *testing.T) {
	with := func(old, typed string) string { return "A title\n\n" + strings.Replace(clean, old, typed, 1) }
	for want, text := range map[string]string{
		`t.csv:5: column time: "03/04/2026" is ambiguous`:  with("2026-10-19T01:30:00Z", "03/04/2026"),
		`t.csv:5: column usd_amount: "$3150.25" is not`:    with("3150.25", "$3150.25"),
		`t.csv:5: column usd_amount: "NaN" is not`:         with("3150.25", "NaN"),
		`t.csv:5: column usd_amount: "1e999999999" is not`: with("3150.25", "1e999999999"),
		`t.csv:5: column usd_amount: "31 50" is not`:       with("3150.25", "31 50"),
		"t.csv:5: column usd_amount: the cell is empty":    with(",3150.25", ""),
		"t.csv:5: the row has 4 cells, and the header 3":   with("3150.25", "3150,25"),
		"t.csv:4: extraneous or missing":                   with("gas", `"gas`),
		"t.csv:3: the header has no column usd_amount":     with("usd_amount", "amount"),
		"t.csv:3: the header has the column kind twice":    with("usd_amount", "usd_amount,Kind"),
		"t.csv:1: this looks like a row of data":           "2026-10-18,gas,1\ntime,kind,usd_amount\n",
		"t.csv: is empty":                                  "\n",
		"t.csv:1: no header was found":                     "PK\x03\x04",
		"t.csv:2: the line is longer than the limit":       "\n" + strings.Repeat(",", 5<<20),
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add("Title\r\nTime;Kind;USD amount\r\n18.10.2026 22:05;gas;1.234,5\r\nTotal;;1\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := read(text)
		if err != nil && !strings.HasPrefix(err.Error(), "t.csv") {
			t.Fatalf("the error %q names no file", err)
		}
		if again, againErr := read(strings.ReplaceAll(text, "\r\n", "\n")); !strings.Contains(text, "\r\r") && !strings.HasPrefix(text, "\xff") && !strings.HasPrefix(text, "\xfe") && (again != rows || (err == nil) != (againErr == nil)) {
			t.Fatalf("line endings changed %q into %q", rows, again)
		}
	})
}
