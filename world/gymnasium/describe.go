package gymnasium

import (
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"

	"evocog.example/evocog/internal/fault"
)

// A description is what a child says of its environment.
type description struct {
	Version               string // of Gymnasium
	ID, Entry             string
	Steps                 int
	Solved                *float64 // the return at which it counts as solved
	Observations, Actions []field

	Independent      bool     // its author says that copies share no state
	Nondeterministic bool     // it is registered as such
	Repeats          bool     // a seed and actions gave the same episode again
	Digests          []string // of short episodes with the first seeds

	batchFailed *atomic.Bool // shared by the worlds of this environment
}

// family returns the package of Gymnasium's that the environment comes from, or "" if it is someone else's.
func (d *description) family() string {
	rest, shipped := strings.CutPrefix(d.Entry, "gymnasium.envs.")
	if !shipped {
		return ""
	}
	family, _, _ := strings.Cut(rest, ".")
	return family
}

// describe asks two processes in turn, to notice what an environment draws at random as it is made.
func (m *Maker) describe(argument string) (description, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if d, ok := m.described[argument]; ok {
		return d, nil
	}
	first, c, err := askNewChild(argument)
	if err != nil {
		return first, err
	}
	c.close()
	d, c, err := askNewChild(argument)
	if err != nil {
		return d, err
	}
	defer m.children.giveBack(c)
	if err := d.checkRepeats(first); err != nil {
		return d, err
	}
	if m.described == nil {
		m.described = map[string]description{}
	}
	d.batchFailed = new(atomic.Bool)
	m.described[argument] = d
	return d, nil
}

func askNewChild(argument string) (d description, c *child, err error) {
	if c, err = startChild(argument); err != nil {
		return d, nil, err
	}
	reply, err := c.ask([]byte{describeLetter})
	if err != nil {
		return d, nil, err
	}
	if err := json.Unmarshal(reply, &d); err != nil {
		c.close()
		return d, nil, err
	}
	return d, c, nil
}

func (d *description) checkRepeats(other description) error {
	const format = "the same seed and actions gave two different episodes%s, so a run could not be repeated; " +
		"%s, or register it with nondeterministic=True"
	both := min(len(d.Digests), len(other.Digests))
	switch {
	case d.Nondeterministic:
	case !d.Repeats:
		return fault.Inputf(format, "",
			"call super().reset(seed=seed), draw from self.np_random and keep nothing from the last episode")
	case !slices.Equal(d.Digests[:both], other.Digests[:both]):
		return fault.Inputf(format, " in two processes", "let it draw nothing at random as it is made, such as a map")
	}
	return nil
}
