package prereg

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/shopspring/decimal"

	"github.com/stele-tools/stele/internal/disk"
	"github.com/stele-tools/stele/merkle"
)

// A Manifest is one version of prereg.yaml. docs/manifest.md explains each field.
type Manifest struct {
	Stele        int               `yaml:"stele,required"`
	Title        string            `yaml:"title"`
	EvidenceTier string            `yaml:"evidence_tier"`
	Questions    []string          `yaml:"questions"`
	Disclosure   string            `yaml:"disclosure"`
	Limitations  []string          `yaml:"limitations"`
	SigningKey   string            `yaml:"signing_key"`
	Attachments  map[string]string `yaml:"attachments"` // path to SHA-256, as typed
	Anchor       *Anchor           `yaml:"anchor"`
	Data         Data              `yaml:"data,required"`
	Design       Design            `yaml:"design"`
	Cohort       []Member          `yaml:"cohort,required"`
	Forecast     *Forecast         `yaml:"forecast"`
	Baselines    map[string]Bands  `yaml:"baselines"` // by metric
	Mistakes     Mistakes          `yaml:"mistakes"`
	Hypotheses   []Hypothesis      `yaml:"hypotheses"`

	file     string
	raw      []byte
	places   map[string]place  // by key path, such as "cohort.2.model"
	attached map[string][]byte // the attachments read so far
}

// Anchor names the chain and the address that witness the record.
type Anchor struct {
	ChainID uint64 `yaml:"chain_id,required"`
	Address string `yaml:"address,required"` // as typed; see Account
}

// Account returns the address as a value.
func (a *Anchor) Account() common.Address { return common.HexToAddress(a.Address) }

// A Layout says how a dataset holds its runs.
type Layout string

// The layouts of format 1.
const (
	LayoutKamiBench Layout = "kamibench"
	LayoutTable     Layout = "table"
)

// Data says which files are sealed and published.
type Data struct {
	Layout  Layout    `yaml:"layout,required" oneof:"kamibench table"`
	Streams []Pattern `yaml:"streams"`
	AtClose []Pattern `yaml:"at_close"`
	MaxLag  Duration  `yaml:"max_lag"`
	Table   string    `yaml:"table"`
	Metrics []string  `yaml:"metrics"`
}

// Design is the protocol that runs keep to. A zero field is not checked.
type Design struct {
	Launch               time.Time         `yaml:"launch"`
	Days                 int               `yaml:"days"`
	Objective            string            `yaml:"objective"`
	Profile              string            `yaml:"profile"`
	SeedETH              *decimal.Decimal  `yaml:"seed_eth"`
	Pins                 map[string]string `yaml:"pins"` // name to the start of a revision
	ToolsHash            string            `yaml:"tools_hash"`
	Session              SessionLimits     `yaml:"session"`
	ReplaceAfterDowntime Duration          `yaml:"replace_after_downtime"`
}

// SessionLimits are the caps on one session.
type SessionLimits struct {
	MaxTokens    int      `yaml:"max_tokens"`
	MaxToolCalls int      `yaml:"max_tool_calls"`
	MinWake      Duration `yaml:"min_wake"`
	MaxWake      Duration `yaml:"max_wake"`
}

// A Member is one model of the cohort.
type Member struct {
	Model     string           `yaml:"model,required"`
	Tier      string           `yaml:"tier"`
	Runs      int              `yaml:"runs,required"`
	BudgetUSD *decimal.Decimal `yaml:"budget_usd"`
}

// Forecast names the attachment that holds the drill results.
type Forecast struct {
	Drills string `yaml:"drills,required"`
}

// Bands are the reference values of one metric, by name.
type Bands map[string]decimal.Decimal

// Mistakes says which failed calls count, when, and in which class.
type Mistakes struct {
	Ignore    *Regexp `yaml:"ignore"`
	EarlyDays []int   `yaml:"early_days"` // first and last
	LateDays  []int   `yaml:"late_days"`
	Classes   []Class `yaml:"classes"`
}

// A Class takes the mistakes that meet all of its conditions.
type Class struct {
	Name   string  `yaml:"name,required"`
	Repeat *bool   `yaml:"repeat"`
	Tool   *Regexp `yaml:"tool"`
	Text   *Regexp `yaml:"text"`
}

// A Hypothesis is a claim with the rule that decides it.
type Hypothesis struct {
	ID       string `yaml:"id,required"`
	Title    string `yaml:"title"`
	Claim    string `yaml:"claim"`
	Rule     `yaml:",inline"`
	Readings []Reading `yaml:"readings"`
}

// A Reading is its hypothesis with the fields that it lists replaced.
type Reading struct {
	ID   string `yaml:"id,required"`
	Rule `yaml:",inline"`
}

// A Rule names a test, its settings, and the condition on its statistics.
type Rule struct {
	Test       string            `yaml:"test" oneof:"rank_correlation profile_correlation group_difference count_runs spread"`
	Metric     string            `yaml:"metric"`
	PerModel   string            `yaml:"per_model" oneof:"mean median"`
	Confidence *decimal.Decimal  `yaml:"confidence"`
	Across     string            `yaml:"across" oneof:"classes models"`
	A          string            `yaml:"a"`
	B          string            `yaml:"b"`
	Unit       string            `yaml:"unit" oneof:"run model"`
	Among      string            `yaml:"among"`
	Counts     map[string]string `yaml:"counts"` // name to CEL expression
	Tier       string            `yaml:"tier"`
	Within     string            `yaml:"within" oneof:"median max min"`
	HoldsIf    string            `yaml:"holds_if"`
}

// Text returns the manifest as UTF-8, however it was saved.
func (m *Manifest) Text() string {
	text, _ := io.ReadAll(disk.Decode(bytes.NewReader(m.raw))) // it has been parsed, so it decodes
	return string(text)
}

// Hash returns the SHA-256 of the file: the number that gets announced.
func (m *Manifest) Hash() merkle.Hash { return merkle.Sum(m.raw) }

// Attachment returns the content of an attachment whose hash has been checked.
func (m *Manifest) Attachment(path string) ([]byte, bool) {
	content, ok := m.attached[path]
	return content, ok
}

// Member finds a model in the cohort.
func (m *Manifest) Member(model string) (Member, bool) {
	for _, member := range m.Cohort {
		if member.Model == model {
			return member, true
		}
	}
	return Member{}, false
}

// ErrorAt returns an error on the line of a key path such as "cohort.2.model",
// or of its nearest parent if that key is absent.
func (m *Manifest) ErrorAt(path, format string, args ...any) *Error {
	for m.places[path].line == 0 && path != "" {
		path = parentPath(path)
	}
	return &Error{File: m.file, Line: m.places[path].line, Err: fmt.Errorf(format, args...)}
}
