package study

import (
	"context"
	"math"
	"slices"

	"evocog.example/evocog/agent"
	"evocog.example/evocog/brain"
	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/random"
	"evocog.example/evocog/results"
	"evocog.example/evocog/study/stored"
)

const fitnessUnit = "share correct"

// estimatedColumn marks the rows of a task whose R is estimated, not counted.
const estimatedColumn = "r_estimated"

// lineageColumns returns those of the ancestors that play a task, perhaps with trials held out, but for their stage.
func lineageColumns(task *agent.Task, holdsOut bool) []results.Column {
	columns := agentColumns(task.Listed(), task.Estimated())
	if holdsOut {
		return slices.Insert(columns, testPlace, testFitnessColumn())
	}
	return columns
}

func agentColumns(measures []measure.Measure, estimated bool) []results.Column {
	columns := []results.Column{
		{Name: "correct", Label: "Correct", Unit: "trials", Meaning: "the sum of the trials' scores"},
		{Name: "trials", Label: "Trials", Meaning: "the number of trials in a life"},
		{
			Name: stored.FitnessColumn, Label: "Fitness", Unit: fitnessUnit, Range: results.Share, Rank: 1,
			Meaning: "the mean score of the trials",
		},
	}
	var measured []results.Column
	for i, m := range measures {
		column := results.Column{Name: m.Name, Label: m.Title, Unit: m.Unit, Meaning: m.Meaning, Rank: 2 + i}
		if m.NotNegative {
			column.Range = results.NotNegative
		}
		measured = append(measured, column)
	}
	sizes := []results.Column{
		{Name: "gates", Label: "Gates", Meaning: "the number of gates or genes in the brain"},
		{Name: "sites", Label: "Genome length", Unit: "sites", Meaning: "the number of sites in the genome"},
	}
	columns = append(columns, slices.Insert(measured, sizesPlace(measures), sizes...)...)
	if estimated {
		columns = append(columns, results.Column{
			Name: estimatedColumn, Label: "R is estimated",
			Meaning: "1 where R is a lower bound from held-out trials, and empty where it was not measured",
		})
	}
	return columns
}

// sizesPlace returns how many measures come before the sizes of brain and genome, which keep their place in a table.
func sizesPlace(measures []measure.Measure) int {
	last := slices.IndexFunc(measures, func(m measure.Measure) bool { return m.Name == measure.SmearNodePairs })
	if last < 0 {
		return len(measures)
	}
	return last + 1
}

// AgentRow assesses a brain, and returns its row of the lineage with Values, Nodes and Brain filled in.
func AgentRow(ctx context.Context, p *agent.Player, b brain.Brain, key random.Key, sites int) (results.Row, error) {
	return assessRow(ctx, p, ancestor{Brain: b, Sites: sites}, key, true)
}

// AssessedRow is AgentRow for a brain that has been assessed.
func AssessedRow(task *agent.Task, a *agent.Assessment, b brain.Brain, sites int) (results.Row, error) {
	values := a.Measures
	var measured []float64
	for _, m := range values.Listed() {
		measured = append(measured, values.Of(m.Name))
	}
	measured = slices.Insert(measured, sizesPlace(values.Listed()), float64(b.Gates()), float64(sites))
	row := results.Row{Table: results.Lineage}
	row.Values = append(results.Numbers{a.Correct, float64(len(a.Scores)), a.Fitness()}, measured...)
	switch {
	case values.Heldout != nil:
		row.Values = append(row.Values, 1)
	case task.Estimated():
		row.Values = append(row.Values, math.NaN())
	}
	for c, byNode := range values.ByNode {
		for n, r := range byNode {
			if r != 0 && !math.IsNaN(r) {
				value := results.NodeValue{Concept: values.Concepts[c], Node: values.Nodes[n], R: r}
				row.Nodes = append(row.Nodes, value)
			}
		}
	}
	var err error
	row.Brain, err = b.MarshalJSON()
	return row, err
}

// checkColumns refuses a catalog whose measures would not fit in a table.
func checkColumns(columns []results.Column) error {
	taken := map[string]bool{"": true, "condition": true, "replicate": true, "generation": true}
	for _, column := range columns {
		if taken[column.Name] {
			return fault.Inputf("a measure needs a name that no other column has, not %q", column.Name)
		}
		taken[column.Name] = true
	}
	return nil
}

// measureSpacing returns the generations between the ancestors that are measured, and not only scored. An estimate
// takes seconds, so it spaces them to keep measuring under a fifth of a run. The last is always measured.
func (a *agentStudy) measureSpacing() int {
	task := a.config.Task
	if !task.Estimated() {
		return a.every
	}
	const playToMeasure = 8 // which leaves room for trials that end early
	rows, _ := a.lifeSize()
	generations := playToMeasure * task.EstimateCost() / (rows * a.study.Population)
	return (generations/a.every + 1) * a.every
}

// measures reports whether the ancestor of a generation is measured, and not only scored.
func (d *descent) measures(generation int) bool {
	due := generation > 0 && generation%d.measuredEvery == 0
	return due || generation == d.study.Generations || !d.config.Task.Estimated()
}

// assessRow scores an ancestor, and perhaps measures it.
func assessRow(ctx context.Context, p *agent.Player, a ancestor, key random.Key, measured bool) (results.Row, error) {
	assess := p.AssessScores
	if measured {
		assess = p.Assess
	}
	assessment, err := assess(ctx, a.Brain, key)
	if err != nil {
		return results.Row{}, err
	}
	return AssessedRow(p.Task(), assessment, a.Brain, a.Sites)
}
