package inspection

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"evocog.example/evocog/dissect"
	"evocog.example/evocog/internal/stats"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/measure/pid"
	"evocog.example/evocog/view/estimate"
	"evocog.example/evocog/view/page"
)

// conceptPart says what is represented where.
func (f Findings) conceptPart() part {
	p := part{title: "What is represented where"}
	if f.Measures.Heldout != nil {
		table := estimate.NewTable(measure.Heldout, "concept")
		table.Caption = "R about each concept, for all nodes together"
		for c, finding := range f.Measures.Heldout.ByConcept {
			table.Rows = append(table.Rows, estimate.Row(table, finding, f.conceptNames()[c]))
		}
		if len(table.Rows) > 1 { // R about the only concept is R
			p.tables = []page.Table{table}
		}
		p.note("There is no search for sets and pairs of nodes, or for fragmentation. Those count how often states " +
			"occur, and this world has real numbers or draws its trials by chance. For estimates by node and by " +
			"step, export the recording with --values, and run evocog measure --by-step on it.")
		return p
	}
	if f.Concepts == nil {
		p.note("No trial lasts until the steps that measure.steps names.")
		return p
	}
	p.tables = []page.Table{f.byNodeTable()}
	if f.Measures.ByConcept == nil {
		f.noteUnsettled(&p)
		p.note("Until then there is no search for sets of nodes.")
		return p
	}
	f.addMinimalSets(&p)
	return p
}

// ofNode returns the R that one hidden node or motor has about a concept.
func (f Findings) ofNode(concept, node int) float64 {
	return f.Measures.ByNode[concept][node-f.StoredBrain.Brain.Shape().Sensors]
}

// bitsAbout writes R about a concept, which is undefined if that never has a value.
func bitsAbout(c dissect.ConceptReport, r float64) string {
	if !slices.Contains(c.Valued, true) {
		return "-"
	}
	return bits(r)
}

func (f Findings) byNodeTable() page.Table {
	table := page.Table{Caption: "R about each concept, in bits", Text: 1}
	table.Head = append([]string{"node"}, f.conceptNames()...)
	for _, n := range f.innerNodes() {
		row := []string{f.titledName(n)}
		for c, concept := range f.Concepts {
			row = append(row, bitsAbout(concept, f.ofNode(c, n)))
		}
		table.Rows = append(table.Rows, row)
	}
	whole := []string{"together"}
	for _, c := range f.Concepts {
		total := math.NaN()
		if c.MinimalSet != nil {
			total = c.MinimalSet.Total
		}
		whole = append(whole, bitsAbout(c, total))
	}
	table.Rows = append(table.Rows, whole)
	return table
}

func (f Findings) addMinimalSets(p *part) {
	table := page.Table{
		Caption: fmt.Sprintf("The fewest nodes that hold %.4g%% of each concept's R", 100*f.Share),
		Head:    []string{"concept", "nodes", "their R", "correct without", "R without"}, Text: 2,
	}
	greedy := false
	for _, c := range f.Concepts {
		if c.MinimalSet.Total == 0 {
			continue
		}
		nodes := dissect.Names(c.MinimalSet.Nodes)
		if !c.MinimalSet.Exhaustive {
			nodes += " (greedy)"
			greedy = true
		}
		row := []string{c.Name, nodes, bits(c.MinimalSet.R), trialCount(c.CorrectWithout), bits(c.RWithout)}
		table.Rows = append(table.Rows, row)
	}
	if table.Rows == nil {
		p.note("The brain holds nothing about any concept beyond what its sensors show.")
		return
	}
	p.tables = append(p.tables, table)
	p.note(`"Without" is with all of those nodes held at 0, and the trials played again.`)
	if greedy {
		p.note("With more than %d nodes that vary the search is greedy, so a smaller set may exist.",
			dissect.MaxExhaustive)
	}
}

// pairPart splits the R of each concept's most synergistic pairs, and of its most redundant one.
func (f Findings) pairPart() part {
	const mostSynergistic = 3
	p := part{title: "Pairs of nodes"}
	table := page.Table{
		Caption: "What two nodes hold together, and its parts, in bits",
		Head:    []string{"concept", "pair", "their R", "shared", "only first", "only second", "synergy", "net"},
		Text:    2,
	}
	for _, c := range f.Concepts {
		for i, parts := range c.Decompositions {
			pair := c.MinimalSet.Pairs[i]
			synergistic := i < mostSynergistic && pair.Synergy > 0
			redundant := i == len(c.Decompositions)-1 && pair.Synergy < 0
			if synergistic || redundant || i == 0 && pair.R > 0 {
				table.Rows = append(table.Rows, pairRow(c.Name, pair, parts))
			}
		}
	}
	if table.Rows != nil {
		p.tables = []page.Table{table}
		p.note("This is a partial information decomposition (BROJA; --json also has I_min). Either node alone gives " +
			"what is shared, and only both together give the synergy. Net is the pair's R less that of each node " +
			"alone, which equals synergy less shared. Each concept has its highest pairs by net, and its lowest.")
	}
	return p
}

func pairRow(concept string, pair dissect.Pair, parts *pid.Decomposition) []string {
	row := []string{concept, dissect.Names([]int{pair.A, pair.B}), bits(pair.R)}
	if parts == nil {
		return append(row, "-", "-", "-", "-", bits(pair.Synergy))
	}
	for _, value := range []float64{parts.BROJA.Shared, parts.BROJA.OnlyA, parts.BROJA.OnlyB, parts.BROJA.Synergy} {
		row = append(row, bits(math.Round(1000*value)/1000)) // BROJA is found by iteration, so its zeros are not exact
	}
	return append(row, bits(pair.Synergy))
}

// stepPart gives R at each step, or at evenly spaced ones of a long trial.
func (f Findings) stepPart() part {
	p := part{title: "When it is represented"}
	if len(f.Concepts) == 0 {
		return p
	}
	table := page.Table{Caption: "R about each concept at each step, in bits"}
	table.Head = append([]string{"step"}, f.conceptNames()...)
	first := 0
	if window := f.StoredBrain.Task.Steps; window != nil {
		first = window.First
	}
	steps := len(f.Concepts[0].ByStep) - first
	open := false
	for _, i := range stats.Spaced(steps, maxRows) {
		step := first + i
		row := []string{strconv.Itoa(step)}
		for _, c := range f.Concepts {
			cell := "-"
			if c.Valued[step] {
				cell = bits(c.ByStep[step])
			}
			row = append(row, cell)
		}
		open = open || slices.Contains(row, unsettled)
		table.Rows = append(table.Rows, row)
	}
	p.figure = f.stepFigure()
	p.tables = []page.Table{table}
	if steps > maxRows {
		p.note("The table has %d of the %d steps; --json has all.", maxRows, steps)
	}
	if open {
		f.noteUnsettled(&p)
	}
	return p
}
