package gymnasium

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/setting"
	"evocog.example/evocog/world"
)

// An environment with no limit of its own must end its episodes within this many steps.
const stepsWithoutLimit = 1000

// A Maker makes worlds, which share its Python processes. A process ends when it has been
// idle for a few seconds, and never outlives the program. The zero value is ready to use.
type Maker struct {
	// Modules are those that an ID may import. Only the person who runs the program may choose them.
	Modules []string

	children pool

	mu        sync.Mutex
	described map[string]description // by the child's argument
}

// Close ends the processes that are idle, without waiting for them to expire.
func (m *Maker) Close() { m.children.close() }

// An ImportError refuses an ID that would import a module, and so run its code, without leave.
type ImportError struct{ ID, Module string }

func (e *ImportError) Error() string {
	return fmt.Sprintf("%s would import the Python module %s, which can run any code", e.ID, e.Module)
}

// A World is an environment, ready to be played. It implements [world.Interleaver].
type World struct {
	config      Config
	children    *pool
	argument    string
	description description
	spec        world.Spec

	observations     []field
	hidden, concepts []int // of the observations
	sensors, motors  []coding
}

// New asks Python about an environment, and returns it as a world.
func (m *Maker) New(c Config) (*World, error) {
	checked := c
	if err := setting.Check("gymnasium.Config", checked.Bind); err != nil {
		return nil, err
	}
	if module := c.module(); module != "" && !slices.Contains(m.Modules, module) {
		return nil, fault.Input(&ImportError{c.ID, module})
	}
	w := &World{config: c, children: &m.children}
	var err error
	if w.argument, err = c.argument(); err != nil {
		return nil, err
	}
	if w.description, err = m.describe(w.argument); err != nil {
		return nil, w.cite(err)
	}
	if err := w.fill(); err != nil {
		return nil, w.cite(fault.Input(err))
	}
	return w, nil
}

func (w *World) cite(err error) error { return fmt.Errorf("%s: %w", w.config.ID, err) }

// Spec implements [world.Env].
func (w *World) Spec() *world.Spec { return &w.spec }

func (w *World) fill() error {
	d := w.description
	var facts facts
	var isKnown bool
	if d.family() != "" {
		facts, isKnown = known(d.ID)
	}
	steps := cmp.Or(d.Steps, stepsWithoutLimit)
	w.spec = world.Spec{
		Trials: slices.Repeat([]world.TrialSpec{{Steps: steps}}, w.config.Trials),
		Agents: 1, Episodes: 1, Random: true,
	}
	w.observations = nameFields(d.Observations, facts.observations, "observation")
	if err := w.addConcepts(); err != nil {
		return err
	}
	if err := w.addSensors(facts.gains); err != nil {
		return err
	}
	if err := w.addMotors(nameFields(d.Actions, nil, "action")); err != nil {
		return err
	}
	switch given := w.config.ScoreRange; {
	case len(given) > 0:
		w.spec.LowestScore = given[0]
		w.spec.HighestScore = given[1]
	case isKnown:
		w.spec.LowestScore = float64(facts.lowPerStep*float64(steps)) + facts.lowOnce
		w.spec.HighestScore = float64(facts.highPerStep*float64(steps)) + facts.highOnce
	default:
		return errors.New("fitness is a share of what its rewards can add up to, which Gymnasium does not say; " +
			"set world.score_range to the lowest and the highest return of an episode, such as [-200, 100]")
	}
	return nil
}

// addConcepts makes concepts of the hidden observations, or of all if none is hidden.
func (w *World) addConcepts() error {
	var names []string
	for _, f := range w.observations {
		names = append(names, f.Name)
	}
	for _, name := range w.config.Hide {
		i, err := strconv.Atoi(name)
		if err != nil {
			i = slices.Index(names, name)
		}
		if i < 0 || i >= len(names) {
			return fmt.Errorf("world.hide: there is no observation %s; counting from 0, they are %.500s",
				name, strings.Join(names, ", "))
		}
		if slices.Contains(w.hidden, i) {
			return fmt.Errorf("world.hide lists %s twice", names[i])
		}
		w.hidden = append(w.hidden, i)
	}
	for i, f := range w.observations {
		if len(w.hidden) == 0 || slices.Contains(w.hidden, i) {
			w.concepts = append(w.concepts, i)
			w.spec.Concepts = append(w.spec.Concepts, world.Channel{Name: f.Name, Real: f.Count == 0})
		}
	}
	return nil
}

// Title names the environment for a methods section, and says how its returns become fitness.
func (w *World) Title() string {
	low, high := w.spec.LowestScore, w.spec.HighestScore
	title := fmt.Sprintf("%s in Gymnasium %s, where fitness 0 is a return of %g and fitness 1 a return of %g",
		w.description.ID, w.description.Version, low, high)
	if w.config.Clip {
		title += ", and returns beyond these count as these"
	}
	if solved := w.description.Solved; solved != nil {
		title += fmt.Sprintf(" (Gymnasium's reward threshold of %g is fitness %.3g)", *solved, (*solved-low)/(high-low))
	}
	return title
}
