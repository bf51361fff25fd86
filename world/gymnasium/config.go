// Package gymnasium plays an environment of Python's Gymnasium library as a world.
//
// Each worker steps a Python process with a copy of the environment for each trial in play. A trial is one
// episode, and scores its return: the sum of its rewards until it is terminated or truncated.
package gymnasium

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"evocog.example/evocog/setting"
	"evocog.example/evocog/world"
)

// Config chooses an environment, and how it is played.
type Config struct {
	ID      string   // as gymnasium.make takes it
	Options []string // its keyword arguments, as NAME=VALUE
	Trials  int
	Steps   int // after which a trial is truncated; 0 leaves that to the environment

	// Hide lists the observations, by name or number, that are concepts and not sensors.
	Hide []string

	// Gain multiplies the real sensors. It has one number for them all, or one for each. If it is empty,
	// they are left as they are, but for a few small ones in well-known environments.
	Gain []float64

	// ScoreRange has the returns that count as 0 and 1. It may be empty for a well-known environment.
	ScoreRange []float64
	Clip       bool // a return outside the range counts as its nearer end, and is no error
}

// DefaultConfig returns the defaults.
func DefaultConfig() Config { return Config{ID: "CartPole-v1", Trials: 16} }

var (
	idPattern     = regexp.MustCompile(`^([\pL\pN_.]+:)?[\pL\pN_./-]+$`)
	optionPattern = regexp.MustCompile(`^ *([\pL_][\pL\pN_]*) *= *(.*?) *$`)
)

// Bind declares the settings.
func (c *Config) Bind(s *setting.Set) {
	s.Text(&c.ID, "id", "the Gymnasium environment; MODULE:ID imports a module that registers it")
	s.Texts(&c.Options, "options", `keyword arguments of the environment, such as ["is_slippery=false"]`)
	s.Int(&c.Trials, "trials", 1, 10000, "episodes that each brain plays")
	s.Int(&c.Steps, "steps", 0, world.MaxSteps, "steps after which an episode is cut off; 0 is the environment's limit")
	s.Texts(&c.Hide, "hide", "observations, by name or by number from 0, that are concepts and not sensors")
	s.Floats(&c.Gain, "gain", -1e6, 1e6,
		"what the real sensors are multiplied by: one number, or one for each; [] suits the known environments")
	s.Floats(&c.ScoreRange, "score_range", -math.MaxFloat32, math.MaxFloat32,
		"the returns that count as fitness 0 and 1; [] if evocog knows them")
	s.Bool(&c.Clip, "clip", "whether a return outside score_range counts as its nearer end, and is no error")

	if !idPattern.MatchString(c.ID) {
		s.Reject("id", "want a name such as CartPole-v1, or MODULE:ID")
	}
	if len(c.ScoreRange) > 0 && (len(c.ScoreRange) != 2 || c.ScoreRange[0] >= c.ScoreRange[1]) {
		s.Reject("score_range", "want the lowest return and then the highest, such as [-200, 0]")
	}
	for _, option := range c.Options {
		c.checkOption(s, option)
	}
}

func (c *Config) checkOption(s *setting.Set, option string) {
	reserved := []string{"id", "render_mode", "max_episode_steps", "disable_env_checker"}
	match := optionPattern.FindStringSubmatch(option)
	switch {
	case match == nil:
		s.Reject("options", "want NAME=VALUE, not %q", option)
	case slices.Contains(reserved, match[1]):
		s.Reject("options", "evocog chooses %s itself", match[1])
	case c.module() == "" && strings.ContainsAny(option, `:/\`):
		s.Reject("options", "%q could name a module or a file, which only an id of the form MODULE:ID may be given",
			option)
	}
}

// module returns what the ID imports, or "".
func (c *Config) module() string {
	module, _, imports := strings.Cut(c.ID, ":")
	if !imports {
		return ""
	}
	return module
}

// argument returns what tells a child which environment to make.
func (c *Config) argument() (string, error) {
	options := map[string]json.RawMessage{}
	for _, option := range c.Options {
		match := optionPattern.FindStringSubmatch(option)
		options[match[1]] = jsonValue(match[2])
	}
	data, err := json.Marshal(struct {
		ID      string                     `json:"id"`
		Imports bool                       `json:"imports"`
		Steps   int                        `json:"steps"`
		Options map[string]json.RawMessage `json:"options"`
	}{c.ID, c.module() != "", c.Steps, options})
	return string(data), err
}

// jsonValue reads JSON, or the same in Python's spelling. Anything else is a string.
func jsonValue(value string) json.RawMessage {
	asJSON := strings.NewReplacer("True", "true", "False", "false", "None", "null", "'", `"`).Replace(value)
	for _, spelling := range []string{value, asJSON} {
		if json.Valid([]byte(spelling)) {
			return json.RawMessage(spelling)
		}
	}
	quoted, _ := json.Marshal(value) // a string cannot fail
	return quoted
}
