package season

import (
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stele-tools/stele/internal/disk"
	"github.com/stele-tools/stele/prereg"
)

const maxConfigBytes = 1 << 20

// A Config is what a run's configuration file adds to its telemetry.
type Config struct {
	Path   string
	Pins   map[string]string
	prices *prices
	secret error
}

func readConfig(file string, content io.Reader) (*Config, error) {
	raw, err := disk.ReadAll(content, maxConfigBytes)
	if err != nil {
		return nil, prereg.FileError(file, err)
	}
	var parsed struct {
		Pins    map[string]yaml.Node `yaml:"pins"`
		Prices  map[string]yaml.Node `yaml:"price_table"`
		Harness yaml.Node            `yaml:"harness"`
	}
	if err := yaml.Unmarshal(raw, &parsed); err != nil {
		return nil, prereg.Errorf(file, 0, "is not a run's configuration: %.300s", err.Error())
	}
	config := &Config{Path: file, Pins: map[string]string{}, secret: findSecret(file, &parsed.Harness)}
	for name, value := range parsed.Pins {
		config.Pins[name] = scalar(&value)
	}
	config.prices = newPrices(func(key string) (float64, bool) {
		node := parsed.Prices[key]
		price, err := strconv.ParseFloat(scalar(&node), 64)
		return price, err == nil
	})
	return config, nil
}

func scalar(node *yaml.Node) string {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Tag == "!!null" {
		return ""
	}
	return node.Value
}

var (
	// MAX_TOKENS and KEYBOARD are not secrets; APIKEY, HF_TOKEN and apiKeys are.
	secretName  = regexp.MustCompile(`(?i:keys?|token|password|passwd|passphrase|secrets?|mnemonic|credentials?)($|[^a-zA-Z])|(?:[kK]ey|[tT]oken|[pP]assword|[sS]ecret)[A-Z]`)
	placeholder = regexp.MustCompile(`^(\$\{\w+\})?$`)
)

// findSecret names, but never quotes, a harness.env value that should not be published.
func findSecret(file string, harness *yaml.Node) error {
	var section struct {
		Env yaml.Node `yaml:"env"`
	}
	_ = harness.Decode(&section) // a harness that is not a mapping has no env
	var values map[string]yaml.Node
	var assignments []yaml.Node
	if section.Env.Decode(&values) != nil && section.Env.Decode(&assignments) != nil {
		return prereg.Errorf(file, section.Env.Line, "harness.env cannot be checked for secrets").WithHint("write it as NAME: value lines, each name once")
	}
	var first *prereg.Error
	check := func(name, value string, line int) {
		if secretName.MatchString(name) && !placeholder.MatchString(value) && (first == nil || line < first.Line) {
			first = prereg.Errorf(file, line, "harness.env has a value for %.60s, which is named like a secret and would be published", name).
				WithHint("remove the value from the file, and replace the secret if it was ever shared")
		}
	}
	for name, value := range values {
		text := scalar(&value)
		if len(value.Content) > 0 {
			text = "a list"
		}
		check(name, text, value.Line)
	}
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(scalar(&assignment), "=")
		check(name, value, assignment.Line)
	}
	if first == nil {
		return nil
	}
	return first
}
