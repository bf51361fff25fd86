package measure

import (
	"math"
	"slices"

	"evocog.example/evocog/internal/ordered"
	"evocog.example/evocog/recording"
)

// Values are the measures of one recording.
type Values struct {
	// Scalars maps the names of the measures to their values. One that is
	// undefined, such as R at a lag longer than every trial, is absent.
	Scalars  map[string]float64
	Measures []Measure // that were asked for; nil stands for the built-in ones
	Lags     []int

	// Counted values are NaN for a concept that never has a value.
	Concepts  []string
	Nodes     []string    // Brain, then Motors
	ByConcept []float64   // I(concept; M | S)
	ByNode    [][]float64 // I(concept; node | S), indexed by concept and then node

	// Heldout is set if the values are held-out estimates, and so lower bounds. ByConcept and ByNode are then nil.
	Heldout *Findings
	Reasons map[string]string // why some of the undefined measures are so

	sparse bool // joint states of the nodes seldom recur
}

// Listed returns the measures that were asked for, in the order of tables.
func (v *Values) Listed() []Measure {
	if v.Measures == nil {
		return Scalars(v.Lags)
	}
	return v.Measures
}

// Of returns the value of the named measure, or NaN if it is undefined.
func (v *Values) Of(name string) float64 {
	value, defined := v.Scalars[name]
	if !defined {
		return math.NaN()
	}
	return value
}

func (v *Values) set(name string, value float64) {
	if !math.IsNaN(value) {
		v.Scalars[name] = value
	}
}

// Settled is the most by which the second half of a sample may move a measure. Frequencies in a
// sample overstate information, by an amount that about halves when the sample doubles.
const Settled = 0.05

// DropUnsettled removes the measures that a sample of lives was too small to pin down, and returns their
// names. It takes the values of the first half of the sample, or nil if those cannot be trusted either.
func (v *Values) DropUnsettled(half *Values) []string {
	var dropped []string
	for _, m := range v.Listed() {
		value, defined := v.Scalars[m.Name]
		if !defined {
			continue
		}
		// Where hardly any state recurs, a measure sits at its ceiling and does not move, though it is wrong.
		saturated := m.Needs.Recurrence && v.sparse
		biased := m.Unit == bits || m.Needs.Recurrence
		if half == nil || saturated || biased && math.Abs(value-half.Scalars[m.Name]) > Settled {
			delete(v.Scalars, m.Name)
			dropped = append(dropped, m.Name)
		}
	}
	if slices.Contains(dropped, R) {
		v.ByConcept = nil
	}
	return dropped
}

func newValues(r *recording.Recording, lags []int) *Values {
	v := &Values{
		Scalars:   make(map[string]float64, 6+len(lags)),
		Lags:      distinctLags(lags),
		Concepts:  names(r.Env),
		Nodes:     names(r.Brain, r.Motors),
		ByConcept: make([]float64, len(r.Env)),
	}
	v.ByNode = slices.Collect(slices.Chunk(make([]float64, len(v.Concepts)*len(v.Nodes)), len(v.Nodes)))
	return v
}

func names(roles ...[]recording.Column) []string {
	var list []string
	for _, columns := range roles {
		for i := range columns {
			list = append(list, columns[i].Name)
		}
	}
	return list
}

// MarshalJSON writes one object: the scalars in their declared order, then
// r_by_concept and r_by_node, which are keyed by name.
func (v Values) MarshalJSON() ([]byte, error) { return v.object().MarshalJSON() }

func (v *Values) object() ordered.Object {
	all := inOrder(v.Listed(), v.Scalars)
	if v.Concepts == nil {
		return all
	}
	byNode := make([][]*float64, len(v.ByNode))
	for c, row := range v.ByNode {
		byNode[c] = nullForNaN(row)
	}
	return append(all, partMembers(v, nullForNaN(v.ByConcept), byNode)...)
}

func nullForNaN(values []float64) (list []*float64) {
	for _, value := range values {
		list = append(list, ordered.Number(value))
	}
	return list
}
