package measure

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"evocog.example/evocog/info"
	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/internal/option"
	"evocog.example/evocog/internal/xslices"
	"evocog.example/evocog/recording"
)

// A Plugin measures discrete recordings by taking frequencies as probabilities.
// Its values are the same to the bit on every CPU, and exactly 0 where they are 0 in theory.
//
// The zero value is ready to use. It reuses its memory, and is not safe for concurrent use.
// It trusts codes to be in range; see [recording.Recording.Check].
type Plugin struct {
	counter info.Counter
	trials  []int
	rows    int
	counts  *RowCounts // says how often rows occur, and which follow which, if trials does not

	concepts     []concept
	units        []info.Variable // the sensors, the brain and the motors
	nodes, motor []info.Variable // parts of units

	// The joint states of the concepts, of the sensors and of the nodes.
	e    concept
	s, m info.Variable

	byConcept []float64 // empty until breakDown has run
	byNode    [][]float64

	// Scratch memory.
	joint   info.Variable
	parts   []info.Variable
	shifted [4]info.Variable
}

// A concept is one concept, or the joint of several.
type concept struct {
	value info.Variable

	// These are empty unless a value is absent somewhere.
	absent  info.Variable // which values are absent
	present info.Variable // 1 where any is present
}

// Values returns the given measures, among which is no family.
func (p *Plugin) Values(ctx context.Context, s Sample, measures []Measure) (*Values, error) {
	if err := p.load(s.Recording); err != nil {
		return nil, err
	}
	v := p.newValues(s.Recording, measures)
	for _, m := range measures {
		if err := v.add(ctx, p, s, m); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// add computes a measure. The plug-in, with the sample loaded, is needed only if the measure is counted.
func (v *Values) add(ctx context.Context, p *Plugin, s Sample, m Measure) error {
	value, err := p.compute(ctx, s, m)
	if reason, ok := errors.AsType[undefinedError](err); ok {
		if v.Reasons == nil {
			v.Reasons = map[string]string{}
		}
		v.Reasons[m.Name] = reason.Error()
		return nil
	}
	if err == nil {
		v.set(m.Name, value)
	}
	return err
}

// Value returns one measure, exactly as Values does, or an [Undefined] error.
// For a built-in one it soon allocates nothing.
func (p *Plugin) Value(ctx context.Context, s Sample, m Measure) (float64, error) {
	if m.count != nil {
		if err := p.load(s.Recording); err != nil {
			return 0, err
		}
	}
	value, err := p.compute(ctx, s, m)
	if err == nil && math.IsNaN(value) {
		return 0, Undefined(fault.Inputf("%s is undefined for this recording", m.Name))
	}
	return value, err
}

func (p *Plugin) compute(ctx context.Context, s Sample, m Measure) (float64, error) {
	if !m.Needs.metBy(s) {
		return math.NaN(), nil
	}
	if m.count != nil {
		value := m.count(p)
		if math.IsNaN(value) {
			return 0, Undefined(fault.Inputf("no row has a value for the concepts"))
		}
		return value, nil
	}
	value, err := m.Value(ctx, s)
	if err != nil {
		return 0, fmt.Errorf("the measure %s: %w", m.Name, err)
	}
	if math.IsInf(value, 0) {
		return math.NaN(), nil
	}
	return value, nil
}

// newValues returns the values of the loaded recording that are not scalars.
func (p *Plugin) newValues(r *recording.Recording, measures []Measure) *Values {
	v := newValues(r, lagsOf(measures))
	v.Measures = measures
	for c, row := range p.breakDown() {
		copy(v.ByNode[c], row)
	}
	copy(v.ByConcept, p.byConcept)
	for c, concept := range p.concepts {
		if !p.hasValue(concept, 0) {
			v.ByConcept[c] = math.NaN()
			v.ByNode[c] = slices.Repeat([]float64{math.NaN()}, len(v.Nodes))
		}
	}
	v.sparse = p.seldomRecurs()
	return v
}

// seldomRecurs reports whether the nodes have more than one joint state for every four rows.
func (p *Plugin) seldomRecurs() bool {
	if 4*p.m.Levels <= p.rows {
		return false
	}
	p.counter.Join(&p.joint, p.m)
	p.counter.Compact(&p.joint)
	return 4*p.joint.Levels > p.rows
}

func checkRoles(r *recording.Recording) error {
	if len(r.Env) == 0 || len(r.Brain)+len(r.Motors) == 0 {
		return fault.Inputf("a recording needs at least one concept, and one brain or motor column")
	}
	return r.CheckShape()
}

func checkCountable(r *recording.Recording) error {
	for _, columns := range r.Roles() {
		for i := range columns {
			if !columns[i].Discrete() {
				return option.Errorf("the plug-in estimator counts discrete values, but column %q is continuous; "+
					"use the default estimator or, if its values are categories, name it with %v",
					columns[i].Name, option.Named("discrete"))
			}
		}
	}
	return nil
}

func (p *Plugin) load(r *recording.Recording) error {
	if err := checkRoles(r); err != nil {
		return err
	}
	if err := checkCountable(r); err != nil {
		return err
	}
	p.trials = r.Trials
	p.rows = r.Rows()
	p.counts = nil
	p.byConcept = p.byConcept[:0]
	p.loadConcepts(r.Env)

	p.units = p.units[:0]
	for _, columns := range [...][]recording.Column{r.Sensors, r.Brain, r.Motors} {
		for i := range columns {
			p.units = append(p.units, varying(columns[i].Variable()))
		}
	}
	p.nodes = p.units[len(r.Sensors):]
	p.motor = p.nodes[len(r.Brain):]
	p.counter.Join(&p.s, p.units[:len(r.Sensors)]...)
	p.counter.Join(&p.m, p.nodes...)
	if p.m.Levels > 1<<12 {
		p.counter.Compact(&p.m) // or every count would have to hash it anew
	}
	return nil
}

func (p *Plugin) loadConcepts(columns []recording.Column) {
	p.concepts = p.concepts[:0]
	p.parts = p.parts[:0]
	for i := range columns {
		c := newConcept(&columns[i])
		p.concepts = append(p.concepts, c)
		p.parts = append(p.parts, c.value)
	}
	p.counter.Join(&p.e.value, p.parts...)

	for i, c := range p.concepts {
		p.parts[i] = c.absent
	}
	p.counter.Join(&p.e.absent, p.parts...)
	p.e.present = info.Variable{Codes: xslices.Resize(p.e.present.Codes, len(p.e.absent.Codes)), Levels: 2}
	clear(p.e.present.Codes)
	for row := range p.e.present.Codes {
		for _, c := range p.concepts {
			if len(c.present.Codes) == 0 || c.present.Codes[row] == 1 {
				p.e.present.Codes[row] = 1
			}
		}
	}
}

func newConcept(column *recording.Column) concept {
	if !slices.Contains(column.Absent, true) {
		return concept{value: varying(column.Variable())}
	}
	value := info.Variable{Codes: make([]int32, len(column.Codes)), Levels: column.Levels}
	present := info.Variable{Codes: make([]int32, len(column.Codes)), Levels: 2}
	for row, absent := range column.Absent {
		if !absent {
			value.Codes[row] = column.Codes[row]
			present.Codes[row] = 1
		}
	}
	return concept{value: value, absent: present, present: present}
}

// varying returns v, or the zero value if it is constant, which counts much faster.
func varying(v info.Variable) info.Variable {
	if !v.Varies() {
		return info.Variable{}
	}
	return v
}
