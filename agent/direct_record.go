package agent

import (
	"slices"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/random"
	"evocog.example/evocog/recording"
	"evocog.example/evocog/world"
)

// A directRecorder watches lives. It gets their rows step by step, and puts them in order of trials at the end.
type directRecorder struct {
	*direct
	concepts []conceptColumn
	nodes    []recording.Column
	real     []bool // by node

	trials  []int // for each lane of each life: its rows
	trialOf []int // by row as it came: an index into trials
	added   int   // lives
	playing []int // the lanes whose trials are not done, in the present step
	seen    []world.Value
}

type conceptColumn struct {
	recording.Column
	labels world.Labels
}

func (r *directRecorder) start(lives int, f form) {
	spec := r.task.Spec
	*r = directRecorder{direct: r.direct, trialOf: r.trialOf[:0], seen: make([]world.Value, len(spec.Concepts))}
	r.trials = make([]int, lives*r.task.lanes())
	for _, c := range spec.Concepts {
		r.concepts = append(r.concepts, conceptColumn{Column: recording.Column{Name: c.Name}})
	}
	for n := range r.shape.Nodes() {
		r.nodes = append(r.nodes, recording.Column{Name: brain.NodeName(n)})
		r.real = append(r.real, f == realColumns)
	}
	for n, sensor := range spec.Sensors {
		r.real[n] = sensor.Real
	}
}

func (r *directRecorder) add(life random.Key) ([]float64, error) {
	r.added++
	return r.play(life, r.observer(r.added-1))
}

// observer returns what records the life with a number. The steps of several lives may come in any order.
func (r *directRecorder) observer(life int) Observer {
	firstLane := life * r.task.lanes()
	observer := Observer{Before: func(m *Moment) error { return r.before(m, firstLane) }}
	if r.task.Timing == After {
		observer.After = r.after
	}
	return observer
}

func (r *directRecorder) before(m *Moment, firstLane int) error {
	r.playing = r.playing[:0]
	for lane := range r.task.lanes() {
		if !m.Frame.Done[lane/r.task.Spec.Agents] {
			r.playing = append(r.playing, lane)
		}
	}
	for _, lane := range r.playing {
		r.trials[firstLane+lane]++
		r.trialOf = append(r.trialOf, firstLane+lane)
		if err := m.World.Concepts(lane, r.seen); err != nil {
			return err
		}
		for i, value := range r.seen {
			r.concepts[i].add(value, r.task.Spec.Concepts[i])
		}
	}
	if r.task.Timing == After {
		r.addNodes(m, 0, r.shape.Sensors)
	} else {
		r.addNodes(m, 0, r.shape.Nodes())
	}
	return nil
}

func (r *directRecorder) after(m *Moment) error {
	r.addNodes(m, r.shape.Sensors, r.shape.Nodes())
	return nil
}

func (c *conceptColumn) add(value world.Value, channel world.Channel) {
	absent := value.Label == world.NoValue
	c.Absent = append(c.Absent, absent)
	switch {
	case !channel.Real:
		c.Codes = append(c.Codes, c.labels.Code(value.Label))
	case absent:
		c.Values = append(c.Values, 0)
	default:
		c.Values = append(c.Values, value.Number)
	}
}

func (r *directRecorder) addNodes(m *Moment, from, to int) {
	for n := from; n < to; n++ {
		column := &r.nodes[n]
		for _, lane := range r.playing {
			if r.real[n] {
				column.Values = append(column.Values, float64(m.Nodes.Row(n)[lane]))
			} else {
				column.Codes = append(column.Codes, bit(m.On(n, lane)))
			}
		}
	}
}

func (r *directRecorder) finish() *recording.Recording {
	order := r.order()
	rows := &recording.Recording{Trials: r.trials}
	for _, c := range r.concepts {
		if c.Codes != nil {
			c.Labels = c.labels.Sort(c.Codes)
			c.Levels = max(1, len(c.Labels))
			markAbsent(c.Codes, c.Absent)
		}
		if !slices.Contains(c.Absent, true) {
			c.Absent = nil
		}
		rows.Env = append(rows.Env, c.Pick(order))
	}
	for n, column := range r.nodes {
		if !r.real[n] {
			column.Levels = 2
		}
		r.nodes[n] = column.Pick(order)
	}
	setNodes(rows, r.nodes, r.shape)
	return rows
}

// order returns the rows as they came, in the order in which trials follow one another.
func (r *directRecorder) order() []int32 {
	next := make([]int, len(r.trials)) // by trial
	for i := 1; i < len(next); i++ {
		next[i] = next[i-1] + r.trials[i-1]
	}
	order := make([]int32, len(r.trialOf))
	for row, trial := range r.trialOf {
		order[next[trial]] = int32(row)
		next[trial]++
	}
	return order
}
