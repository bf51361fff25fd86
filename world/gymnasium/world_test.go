package gymnasium

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/internal/testenv"
	"evocog.example/evocog/internal/xslices"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// What environments and their processes can do wrong is tested on the whole program, in python/tests.

type episode struct {
	Return float64
	Steps  int
	Ended  bool
	Last   []float64
}

// A replay is what Python alone needs to play some episodes again.
type replay struct {
	Seeds   []uint32
	Actions [][]float64
}

// pythonAlone starts a Python with one copy of an environment, and returns what makes it play.
func pythonAlone(t testing.TB, id string) func(replay) (episodes []episode, seconds float64) {
	cmd := exec.Command(testenv.Python(t, "gymnasium"), "testdata/alone.py", id)
	cmd.Stderr = os.Stderr
	input, errIn := cmd.StdinPipe()
	output, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(input.Close(), cmd.Wait()) })
	replies := json.NewDecoder(output)
	return func(r replay) ([]episode, float64) {
		var reply struct {
			Episodes []episode
			Seconds  float64
		}
		if err := cmp.Or(json.NewEncoder(input).Encode(r), replies.Decode(&reply)); err != nil {
			t.Fatal(err)
		}
		return reply.Episodes, reply.Seconds
	}
}

func newWorld(t testing.TB, id string, trials int) *World {
	testenv.Python(t, "gymnasium")
	maker := new(Maker)
	t.Cleanup(maker.Close)
	config := DefaultConfig()
	config.ID = id
	config.Trials = trials
	config.Gain = []float64{1}
	if id == "CliffWalking-v1" { // which has no limit of its own
		config.Steps = 100
	}
	w, err := maker.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// A policy sets the motors of a trial, and returns the action that they should stand for.
type policy func(f *world.Frame, trial int, rng *random.Stream) float64

// balance lets the poles of the odd trials fall, and keeps the others up until they are truncated.
func balance(f *world.Frame, trial int, _ *random.Stream) float64 {
	return push(f, trial, float32(1-trial%2))
}

// balanceFirst returns a policy that keeps up some poles, and lets the others fall.
func balanceFirst(poles int) policy {
	return func(f *world.Frame, trial int, _ *random.Stream) float64 {
		if trial < poles {
			return push(f, trial, 1)
		}
		return push(f, trial, 0)
	}
}

func push(f *world.Frame, trial int, damping float32) float64 {
	f.Motors[0][trial] = 0
	speed := f.Sensors[3][trial] + f.Sensors[1][trial]/5
	if 2*f.Sensors[2][trial]+speed*damping > 0 {
		f.Motors[0][trial] = 1
	}
	return float64(f.Motors[0][trial])
}

func anyAction(f *world.Frame, trial int, rng *random.Stream) float64 {
	action := rng.IntN(len(f.Motors))
	for _, motor := range f.Motors {
		motor[trial] = 0.25
	}
	f.Motors[action][trial] = 0.5
	return float64(action)
}

func anyTorque(f *world.Frame, trial int, rng *random.Stream) float64 {
	quarters := float64(rng.IntN(5))
	f.Motors[0][trial] = float32(quarters / 4)
	return quarters - 2
}

func (l *life) observation(trial int) []float64 { return l.seen[trial] }

// play plays one life, and adds it to the replay.
func play(w *World, in world.Instance, trials []int, key random.Key, p policy, r *replay) ([]episode, error) {
	f := w.Spec().NewFrame(len(trials))
	actions := make([][]float64, len(trials))
	rng := key.For("policy").Stream()
	err := in.Reset(key, f)
	for err == nil && slices.Contains(f.Done, false) {
		for trial, done := range f.Done {
			if !done {
				actions[trial] = append(actions[trial], p(f, trial, &rng))
			}
		}
		err = in.Step(f)
	}
	var episodes []episode
	for trial, number := range trials {
		r.Seeds = append(r.Seeds, Seed(key.At(number)))
		last := slices.Clone(in.(interface{ observation(int) []float64 }).observation(trial))
		episodes = append(episodes, episode{f.Score[trial], len(actions[trial]), true, last})
	}
	r.Actions = append(r.Actions, actions...)
	return episodes, err
}

func policies() map[string]policy {
	return map[string]policy{"CartPole-v1": balance, "FrozenLake8x8-v1": anyAction, "Pendulum-v1": anyTorque}
}

func TestEpisodesAreThoseOfGymnasiumAlone(t *testing.T) {
	for id, p := range policies() {
		alone := pythonAlone(t, id)
		w := newWorld(t, id, 16)
		var r replay
		var got []episode
		add := func(trials []int, seed int, p policy) {
			in, _ := w.Open(trials)
			defer in.Close()
			episodes, err := play(w, in, trials, random.Seed(seed), p, &r)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, episodes...)
		}
		add([]int{5, 0, 2}, 1, p)
		add([]int{1, 7}, 2, p)
		if id == "CartPole-v1" { // a request and a reply that fill more than a page of a pipe
			add(xslices.Indices[int](600), 3, balanceFirst(0))
		}
		if want, _ := alone(r); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got\n%v\nwant\n%v", id, got, want)
		}
		if id == "CartPole-v1" && (got[0].Steps != 500 || got[1].Steps == 500) {
			t.Errorf("want one episode that is truncated, and one that terminates: %v", got)
		}
	}
}

func TestNothingIsImportedWithoutLeave(t *testing.T) {
	t.Setenv(PythonVariable, "no-such-python")
	maker := Maker{Modules: []string{"mine"}}
	for _, c := range []struct{ id, option, want string }{
		{"theirs:World-v0", "", "would import the Python module theirs"},
		{"mine.theirs:World-v0", "", "would import"},
		{"mine:theirs:World-v0", "", "want a name"},
		{"GymV26Environment-v0", "env_id=theirs:World-v0", "could name a module"},
		{"GymV26Environment-v0", `env_id="theirs\u003aWorld-v0"`, "could name a module"},
		{"CartPole-v1", "id=theirs", "chooses id itself"},
		{"mine:World-v0", "map=maps/a.txt", "no-such-python"},
	} {
		config := DefaultConfig()
		config.ID = c.id
		config.Options = strings.Fields(c.option)
		_, err := maker.New(config)
		if !fault.IsInput(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: %v", c, err)
		}
		if errors.Is(err, ErrNoPython) != (c.want == "no-such-python") {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestOptionsAreReadInEitherSpelling(t *testing.T) {
	c := Config{Options: []string{"a=False", "b = 1.5", "c=8x8", `d="None"`, "e=['SF', 'FG']", "f=Truest"}}
	got, _ := c.argument()
	if want := `{"a":false,"b":1.5,"c":"8x8","d":"None","e":["SF","FG"],"f":"Truest"}`; !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestEveryWholeNumberHasItsOwnChannels(t *testing.T) {
	low := -1.0
	for count := 1; count <= 256; count++ {
		codings := []coding{{field: field{Low: &low, Count: count}}}
		width := lay(codings, world.MaxMotors)
		c := codings[0]
		if width > world.MaxMotors || (width == count) != (count == 1 || count > 2 && count <= 8) {
			t.Fatalf("%d values take %d channels", count, width)
		}
		channels := slices.Collect(slices.Chunk(make([]float32, width), 1))
		for value := low; value < low+float64(count); value++ {
			c.sense(value, channels, 0)
			if got := c.act(channels, 0); got != value {
				t.Fatalf("of %d values, %g comes back as %g", count, value, got)
			}
		}
	}
}

func TestHiddenObservationsAreConceptsAndNotSensors(t *testing.T) {
	zero := 0.0
	describe := func(hide ...string) (*World, error) {
		w := &World{config: DefaultConfig(), description: description{
			ID: "CartPole-v1", Entry: "gymnasium.envs.classic_control.cartpole:CartPoleEnv", Steps: 500,
			Observations: make([]field, 4), Actions: []field{{Low: &zero, Count: 2}},
		}}
		w.config.Hide = hide
		w.config.Gain = []float64{1, 10}
		return w, w.fill()
	}
	w, err := describe("3", "velocity")
	if err != nil {
		t.Fatal(err)
	}
	in := &life{World: w, seen: [][]float64{{1, 2, 3, 4}}}
	f := w.spec.NewFrame(1)
	for _, c := range w.sensors {
		c.sense(in.seen[0][c.index], f.Sensors, 0)
	}
	values := make([]world.Value, 2)
	_ = in.Concepts(0, values)
	if !reflect.DeepEqual(f.Sensors, [][]float32{{1}, {30}}) || values[0].Number != 2 || values[1].Number != 4 ||
		w.spec.Concepts[1].Name != "angular_velocity" || w.spec.HighestScore != 500 {
		t.Errorf("sensors %v, concepts %v, %+v", f.Sensors, values, w.spec)
	}
	for _, hide := range [][]string{{"4"}, {"-1"}, {"speed"}, {"1", "velocity"}, {"0", "1", "2", "3"}} {
		if _, err := describe(hide...); err == nil || !strings.Contains(err.Error(), "world.hide") {
			t.Errorf("%v: %v", hide, err)
		}
	}
}
