package score

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/types"

	"github.com/stele-tools/stele/prereg"
)

const (
	maxExpressionBytes = 4096
	maxExpressionCost  = 10_000 // in CEL's units: about one for each operation
)

// A scope is the names that an expression may use, and whether each is a count.
type scope map[string]bool

// variables are the values of a scope: int64 for a count, else float64.
type variables = map[string]any

func (s Stats) variables() variables {
	values := variables{}
	for _, stat := range s {
		values[stat.Name] = celValue(stat.Value, stat.count)
	}
	return values
}

func celValue(value float64, isCount bool) any {
	if isCount {
		return int64(value)
	}
	return value
}

// An expression is a CEL condition that is known to give true or false.
type expression struct {
	source    string
	program   cel.Program
	reads     []string  // the names in it
	constants []float64 // the numbers in it
}

var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxExpressionBytes), cel.ParserRecursionLimit(100))
})

// isIdentifier reports whether CEL reads name as a variable.
func isIdentifier(name string) bool {
	env, err := baseEnvironment()
	if err != nil {
		return false
	}
	parsed, issues := env.Parse(name)
	if issues.Err() != nil || parsed.NativeRep().Expr().AsIdent() != name || strings.HasPrefix(name, ".") {
		return false
	}
	_, issues = env.Check(parsed) // succeeds only for a name that is taken, such as "int"
	return issues.Err() != nil
}

func (s scope) environment() (*cel.Env, error) {
	base, err := baseEnvironment()
	if err != nil {
		return nil, err
	}
	var declarations []cel.EnvOption
	for name, isCount := range s {
		kind := cel.DoubleType
		if isCount {
			kind = cel.IntType
		}
		declarations = append(declarations, cel.Variable(name, kind))
	}
	return base.Extend(declarations...)
}

// compile checks source against a scope, whose names are of the kind that noun says.
func (s scope) compile(source, noun string) (*expression, *prereg.Error) {
	fault := func(format string, args ...any) *prereg.Error { return prereg.Errorf("", 0, format, args...) }
	env, err := s.environment()
	if err != nil {
		return nil, fault("%w", err)
	}
	checked, issues := env.Compile(source)
	if issues.Err() != nil {
		return nil, s.explain(issues.Errors()[0].Message, noun)
	}
	if checked.OutputType() != cel.BoolType {
		return nil, fault("gives %s, not true or false", checked.OutputType()).WithHint("compare it with something, as in `difference > 0`")
	}
	if estimate, err := env.EstimateCost(checked, noEstimates{}); err != nil || estimate.Max > maxExpressionCost {
		return nil, fault("its cost may pass the limit of %d operations", maxExpressionCost)
	}
	e := &expression{source: source}
	if e.program, err = env.Program(checked, cel.CostLimit(maxExpressionCost)); err != nil {
		return nil, fault("%w", err)
	}
	ast.PreOrderVisit(checked.NativeRep().Expr(), ast.NewExprVisitor(func(node ast.Expr) {
		if _, known := s[node.AsIdent()]; known && !slices.Contains(e.reads, node.AsIdent()) {
			e.reads = append(e.reads, node.AsIdent())
		}
		switch literal := node.AsLiteral().(type) {
		case types.Int:
			e.constants = append(e.constants, float64(literal))
		case types.Double:
			e.constants = append(e.constants, float64(literal))
		}
	}))
	return e, nil
}

// explain rewords CEL's commonest complaints for someone who has not met CEL.
func (s scope) explain(message, noun string) *prereg.Error {
	if _, rest, found := strings.Cut(message, "undeclared reference to '"); found {
		name, _, _ := strings.Cut(rest, "'")
		return s.unknown(name, noun)
	}
	fault := prereg.Errorf("", 0, "%.300s", message)
	if strings.Contains(message, "no matching overload") {
		return fault.WithHint("counts are ints and the rest doubles: <, <=, > and >= take either, but == and arithmetic need the same kind, so write 0.0 or double(quests)")
	}
	return fault.WithHint("rules are CEL expressions, with &&, || and ==")
}

func (s scope) unknown(name, noun string) *prereg.Error {
	names := slices.Sorted(maps.Keys(s))
	return prereg.Errorf("", 0, "unknown %s %.60q; did you mean %q?", noun, name, prereg.Nearest(name, names)).
		WithHint("there are: %s", strings.Join(names, ", "))
}

func (e *expression) eval(values variables) (bool, error) {
	result, _, err := e.program.Eval(values)
	if err == nil {
		if holds, ok := result.Value().(bool); ok {
			return holds, nil
		}
		err = errors.New("it is neither true nor false")
	}
	return false, fmt.Errorf("`%s` is undefined: %w", e.source, err)
}

// noEstimates leaves every cost to CEL's own model.
type noEstimates struct{}

func (noEstimates) EstimateSize(cost.AstNode) *cost.SizeEstimate { return nil }

func (noEstimates) EstimateCallCost(_, _ string, _ *cost.AstNode, _ []cost.AstNode) *cost.CallEstimate {
	return nil
}
