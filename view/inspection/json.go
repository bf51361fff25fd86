package inspection

import (
	"io"
	"math"
	"slices"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/dissect"
	"evocog.example/evocog/internal/ordered"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/results"
)

// WriteJSON writes everything, constant nodes included. What is unknown or unsettled is null.
func (f Findings) WriteJSON(w io.Writer) error {
	all := slices.Concat(f.scoreFields(), f.measureFields(), f.conceptFields(), f.wiringFields(), f.episodeFields())
	data, err := ordered.Encode(append(all, ordered.Field("scores", f.Scores)), "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// numberOrNull is a field that is null if its value is NaN.
func numberOrNull(key string, value float64) ordered.Member {
	return ordered.Field(key, ordered.Number(value))
}

// byConcept returns an object with a value for each concept, or null if they are not known.
func byConcept[T any](f Findings, known bool, value func(concept int) T) (o ordered.Object) {
	if !known {
		return nil
	}
	for c, name := range f.conceptNames() {
		o = append(o, ordered.Field(name, value(c)))
	}
	return o
}

func (f Findings) scoreFields() ordered.Object {
	s := f.StoredBrain
	outcomes := make([]byte, len(f.Scores))
	for i, score := range f.Scores {
		outcomes[i] = '0' + byte(math.Round(score))
	}
	what := ordered.Object{
		ordered.Field("kind", s.KindName()),
		ordered.Field("shape", s.Brain.Shape()),
		ordered.Field("origin", ordered.If(s.Origin.String() != "", s.Origin)),
		ordered.Field("trials", len(f.Scores)),
	}
	return slices.Concat(what, f.tabledFields(), ordered.Object{
		numberOrNull("chance_fitness", f.Baselines.Chance),
		numberOrNull("memoryless_fitness", f.Baselines.Memoryless),
		ordered.Field("lives", f.Lives),
		ordered.Field("gates", s.Brain.Gates()),
		ordered.Field("outcomes", string(outcomes)),
	})
}

func (f Findings) measureFields() (fields ordered.Object) {
	var intervals ordered.Object
	for _, m := range f.Measures.Listed() {
		fields = append(fields, numberOrNull(m.Name, f.Measures.Of(m.Name)))
		if finding, estimated := f.estimate(m.Name); estimated {
			intervals = append(intervals, ordered.Field(m.Name, finding.Interval))
		}
	}
	estimator := measure.Counted
	var verdict *measure.Verdict
	if estimates := f.Measures.Heldout; estimates != nil {
		estimator = measure.Heldout
		verdict = &estimates.R.Verdict
		ofConcepts := byConcept(f, true, func(c int) measure.Interval { return estimates.ByConcept[c].Interval })
		intervals = append(intervals, ordered.Field("r_by_concept", ofConcepts))
	}
	return append(fields,
		ordered.Field("unsettled", append([]string{}, f.Unsettled...)),
		ordered.Field("omitted", f.Measures.Reasons),
		ordered.Field("main_complex", ordered.If(f.mainComplex() != nil, brain.NodeNames(f.mainComplex()))),
		ordered.Field("estimator", estimator),
		ordered.Field("verdict", verdict),
		ordered.Field("intervals", intervals))
}

func (f Findings) conceptFields() ordered.Object {
	estimates := f.Measures.Heldout
	counted := f.Concepts != nil
	searched := f.Measures.ByConcept != nil
	whole := byConcept(f, searched || estimates != nil, func(c int) *float64 {
		if searched {
			return ordered.Number(f.Measures.ByConcept[c])
		}
		return ordered.If(!estimates.ByConcept[c].Withheld(), estimates.ByConcept[c].R)
	})
	byNode := byConcept(f, counted, func(c int) (nodes ordered.Object) {
		for n, r := range f.Measures.ByNode[c] {
			nodes = append(nodes, numberOrNull(f.Measures.Nodes[n], r))
		}
		return nodes
	})
	byStep := byConcept(f, counted, func(c int) results.Numbers { return f.Concepts[c].ByStep })
	return ordered.Object{
		ordered.Field("r_by_concept", whole),
		ordered.Field("r_by_node", byNode),
		ordered.Field("r_by_step", byStep),
		ordered.Field("share", f.Share),
		ordered.Field("smallest_sets", byConcept(f, searched, f.minimalSetObject)),
		ordered.Field("fragmentation", f.matrix()),
	}
}

func (f Findings) minimalSetObject(c int) ordered.Object {
	concept := f.Concepts[c]
	pairs := []ordered.Object{}
	for i, p := range concept.MinimalSet.Pairs {
		pairs = append(pairs, ordered.Object{
			ordered.Field("nodes", brain.NodeNames([]int{p.A, p.B})),
			ordered.Field("r", p.R),
			ordered.Field("synergy", p.Synergy),
			ordered.Field("decomposition", concept.Decompositions[i]),
		})
	}
	return ordered.Object{
		ordered.Field("nodes", brain.NodeNames(concept.MinimalSet.Nodes)),
		ordered.Field("r", concept.MinimalSet.R),
		ordered.Field("exhaustive", concept.MinimalSet.Exhaustive),
		ordered.Field("correct_without", concept.CorrectWithout),
		numberOrNull("r_without", concept.RWithout),
		ordered.Field("pairs", pairs),
	}
}

func (f Findings) wiringFields() ordered.Object {
	w := f.Wiring
	var nodes, knockouts ordered.Object
	for n, node := range w.Nodes {
		knockouts = append(knockouts, ordered.Field(brain.NodeName(n), f.NodeKnockouts[n]))
		nodes = append(nodes, ordered.Field(brain.NodeName(n), ordered.Object{
			ordered.Field("role", node.Role),
			ordered.Field("name", ordered.If(node.Title != "", node.Title)),
			ordered.Field("constant", node.Constant),
			ordered.Field("unread", ordered.If(w.Known, node.Unread)),
			ordered.Field("dispensable", node.Dispensable),
		}))
	}
	edges := []ordered.Object{}
	for _, e := range w.Edges {
		edges = append(edges, ordered.Object{
			ordered.Field("from", brain.NodeName(e.From)),
			ordered.Field("to", brain.NodeName(e.To)),
			ordered.Field("weight", ordered.If(w.Weighted, e.Weight)),
			ordered.Field("latent", e.Latent),
		})
	}
	gates := []ordered.Object{}
	for _, g := range f.Gates {
		gates = append(gates, ordered.Object{
			ordered.Field("inputs", brain.NodeNames(g.Inputs)),
			ordered.Field("outputs", brain.NodeNames(g.Outputs)),
			ordered.Field("correct", g.Correct),
		})
	}
	return ordered.Object{
		ordered.Field("nodes", nodes),
		ordered.Field("edges", ordered.If(w.Known, edges)),
		ordered.Field("knockout_lives", f.KnockoutLives),
		ordered.Field("knockout_intact", f.Intact),
		ordered.Field("knockout_values", dissect.HeldValues(f.StoredBrain.Brain)),
		ordered.Field("knockouts", knockouts),
		ordered.Field("gate_knockouts", ordered.If(f.Gates != nil, gates)),
		ordered.Field("logic", rulesObject(f.Rules)),
		ordered.Field("live_logic", rulesObject(f.LiveRules)),
	}
}

func rulesObject(rules []dissect.Rule) ordered.Object {
	if rules == nil {
		return nil
	}
	o := ordered.Object{}
	for _, r := range rules {
		o = append(o, ordered.Field(brain.NodeName(r.Node), ordered.Object{
			ordered.Field("formula", r.Formula),
			ordered.Field("terms", len(r.Formula)),
			ordered.Field("exact", r.Exact),
		}))
	}
	return o
}

func (f Findings) episodeFields() ordered.Object {
	episodes := courseObject(f.Course)
	if f.Course != nil {
		episodes = append(episodes, ordered.Field("weights", f.weightsObject()))
	}
	return ordered.Object{
		ordered.Field("episodes", episodes),
		ordered.Field("plasticity_knockout", courseObject(f.WithoutPlasticity)),
	}
}

func courseObject(c *dissect.Course) ordered.Object {
	if c == nil {
		return nil
	}
	return ordered.Object{
		ordered.Field("correct", c.Correct),
		ordered.Field("fitness", c.Correct/float64(len(c.ByTrial))),
		ordered.Field("mean", c.Mean),
		ordered.Field("by_trial", c.ByTrial),
	}
}

func (f Findings) weightsObject() (o ordered.Object) {
	history := f.weightHistory()
	for i, connection := range history[0] {
		o = append(o, ordered.Field(dissect.ConnectionName(connection), results.Numbers(weightsOf(history, i))))
	}
	return o
}
