package estimate

import (
	"math"
	"slices"

	"evocog.example/evocog/internal/stats"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/view/figure"
)

func bitsAxis(estimator measure.Estimator) figure.Axis {
	if estimator == measure.Heldout {
		return figure.Axis{Label: "R, lower bound", Unit: "bits"}
	}
	return figure.Axis{Label: "R", Unit: "bits"}
}

// fromZero returns an axis from 0 to at least a tenth of a bit, so that small differences look small.
func fromZero(axis figure.Axis, series ...figure.Series) figure.Axis {
	axis = axis.FromZero(series...)
	axis.Max = max(axis.Max, 0.1)
	return axis
}

// drawn returns what a figure may show of a finding.
func drawn(f measure.Finding) stats.Estimate {
	if f.Verdict == "" {
		return stats.Alone(shown(f))
	}
	return stats.Estimate{Value: shown(f), Low: f.Low, High: f.High}
}

// bars returns a panel with a bar for each of the named estimates.
func bars(title string, axis figure.Axis, names []string, values []stats.Estimate) figure.Panel {
	frame := figure.Frame{Title: title, X: axis}
	return figure.Bars{Frame: frame, Groups: names, Series: []figure.BarSeries{{Values: values}}}
}

func course(name string, result *measure.Result) figure.Series {
	series := figure.Series{Name: name}
	for _, s := range result.ByStep {
		series.Add(float64(s.Step), drawn(s.Finding))
	}
	return series
}

// courses draws R by step.
func courses(estimator measure.Estimator, series ...figure.Series) figure.Figure {
	if !slices.ContainsFunc(series, func(s figure.Series) bool { return slices.ContainsFunc(s.Y, isNumber) }) {
		return figure.Figure{}
	}
	frame := figure.Frame{X: figure.Axis{Label: "Step"}, Y: fromZero(bitsAxis(estimator), series...)}
	f := figure.Figure{Name: "r-by-step", Title: "R by step", Width: figure.PageWidth}
	f.Caption = "What the brain holds at each step."
	f.Panels = []figure.Panel{figure.Curves{Frame: frame, Series: series, Whiskers: len(series[0].X) == 1}}
	if estimator == measure.Heldout {
		f.Caption += " The band is a 95% interval for all steps at once, so R is found wherever it leaves 0." +
			" A gap is a step without an estimate."
	}
	return f
}

func (r Report) stepFigure() figure.Figure { return courses(r.Result.Estimator, course("", r.Result)) }

func (r Report) lagFigure() figure.Figure {
	curve, counted := figure.Series{}, figure.Series{Name: "plug-in"}
	for _, lag := range slices.Sorted(slices.Values(append([]int{0}, r.Result.Lags...))) {
		name := measure.LagName(lag)
		if f, ok := scalar(r.Result, name); ok {
			curve.Add(float64(lag), drawn(f))
			if r.plugin() != nil {
				counted.Add(float64(lag), stats.Alone(r.plugin().Of(name)))
			}
		}
	}
	if len(curve.X) < 2 || !slices.ContainsFunc(curve.Y, isNumber) {
		return figure.Figure{}
	}
	series := []figure.Series{curve}
	if r.plugin() != nil {
		series[0].Name = "held out"
		series = append(series, counted)
	}
	frame := figure.Frame{X: figure.Axis{Label: "Lag", Unit: "steps"}}
	frame.Y = fromZero(bitsAxis(r.Result.Estimator), series...)
	return figure.Figure{
		Name:    "r-by-lag",
		Title:   "R by lag",
		Caption: "What the brain holds about the world as it was some steps ago." + r.onWhiskers(),
		Panels:  []figure.Panel{figure.Curves{Frame: frame, Series: series, Whiskers: true}},
	}
}

func isNumber(v float64) bool { return !math.IsNaN(v) }

func (r Report) onWhiskers() string {
	if r.Result.Estimator != measure.Heldout {
		return ""
	}
	return " Whiskers are 95% intervals."
}

// partsFigure draws R for each concept, and for each group of nodes.
func (r Report) partsFigure() figure.Figure {
	f := figure.Figure{Name: "r-by-part", Title: "R by part", Caption: "Each part by itself." + r.onWhiskers()}
	var concepts, groups []stats.Estimate
	for c := range r.Result.Concepts {
		concepts = append(concepts, drawn(r.concept(c)))
	}
	var names []string
	for _, g := range r.Result.ByGroup {
		groups = append(groups, drawn(g.Finding))
		names = append(names, g.Name)
	}
	var all figure.Series
	for _, e := range slices.Concat(concepts, groups) {
		all.Add(0, e)
	}
	axis := fromZero(bitsAxis(r.Result.Estimator), all) // one for both, so that their bars compare
	add := func(title string, names []string, values []stats.Estimate) {
		if slices.ContainsFunc(values, func(e stats.Estimate) bool { return isNumber(e.Value) }) {
			f.Panels = append(f.Panels, bars(title, axis, names, values))
		}
	}
	add("By concept", r.Result.Concepts, concepts)
	add("By group of nodes", names, groups)
	return f
}

func (r Report) nodeFigure() figure.Figure {
	result := r.Result
	if result.Concepts == nil {
		return figure.Figure{}
	}
	scale := bitsAxis(result.Estimator)
	scale.Max = 0.01
	values := make([][]float64, len(result.Concepts))
	for c := range values {
		for n := range result.Nodes {
			values[c] = append(values[c], shown(r.node(c, n)))
			if bits := result.ByNode[c][n]; bits > scale.Max { // which NaN is not
				scale.Max = bits
			}
		}
	}
	heat := figure.HeatMap{Rows: result.Concepts, Columns: result.Nodes, Values: values, Scale: scale}
	return figure.Figure{
		Name:    "r-by-node",
		Title:   "R by node",
		Caption: "What each node holds about each concept, on its own.",
		Width:   figure.PageWidth,
		Panels:  []figure.Panel{heat},
	}
}
