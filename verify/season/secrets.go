package season

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stele-tools/stele/prereg"
)

var (
	// MAX_TOKENS and KEYBOARD are not secrets; APIKEY, HF_TOKEN and apiKeys are.
	secretName  = regexp.MustCompile(`(?i:keys?|token|password|passwd|passphrase|secrets?|mnemonic|credentials?|(^|_)(pass|pwd))($|[^a-zA-Z])|(?:[kK]ey|[tT]oken|[pP]assword|[sS]ecret)[A-Z]`)
	placeholder = regexp.MustCompile(`^(\$\{\w+\})?$`)
)

// checkSecrets looks at every document of a YAML file, as far as it parses.
func checkSecrets(file string, raw []byte) error {
	documents := yaml.NewDecoder(bytes.NewReader(raw))
	for document := new(yaml.Node); documents.Decode(document) == nil; document = new(yaml.Node) {
		var config struct {
			Harness struct {
				Env yaml.Node `yaml:"env"`
			} `yaml:"harness"`
		}
		_ = document.Decode(&config) // a document of another shape has no harness.env
		if err := findSecret(file, &config.Harness.Env); err != nil {
			return err
		}
	}
	return nil
}

// findSecret names, but never quotes, a value that should not be published.
func findSecret(file string, env *yaml.Node) error {
	var values map[string]yaml.Node
	var assignments []yaml.Node
	if env.Decode(&values) != nil && env.Decode(&assignments) != nil {
		return prereg.Errorf(file, env.Line, "harness.env cannot be checked for secrets").WithHint("write it as NAME: value lines, each name once")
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
