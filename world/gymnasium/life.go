package gymnasium

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/internal/stats"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// A life is what is known of trials that a child plays side by side. It is the part that both kinds of instance share.
type life struct {
	*World
	trials  []int       // the world's numbers for them
	seeds   []uint32    // by trial
	seen    [][]float64 // by trial: the last observation
	steps   int         // taken so far
	playing int         // trials that are not done
}

func (w *World) newLife(trials []int) life {
	width := len(w.observations)
	seen := slices.Collect(slices.Chunk(make([]float64, len(trials)*width), width))
	return life{World: w, trials: trials, seeds: make([]uint32, len(trials)), seen: seen}
}

// Seed returns what the environment of a trial is reset with, given the trial's key.
func Seed(key random.Key) uint32 {
	stream := key.Stream()
	return uint32(stream.Uint64() >> 33) // some environments hand it to code that takes a signed number
}

func (l *life) begin(key random.Key, f *world.Frame) {
	l.steps = 0
	l.playing = len(l.trials)
	clear(f.Score)
	clear(f.Episode)
	clear(f.Done)
	for t, number := range l.trials {
		l.seeds[t] = Seed(key.At(number))
	}
}

func (l *life) appendSeeds(request []byte) []byte {
	for _, seed := range l.seeds {
		request = binary.LittleEndian.AppendUint32(request, seed)
	}
	return request
}

// act begins a step, and appends its actions to a request.
func (l *life) act(request []byte, f *world.Frame) []byte {
	l.steps++
	for t, done := range f.Done {
		if done {
			continue
		}
		for i := range l.motors {
			action := l.motors[i].act(f.Motors, t)
			word := math.Float64bits(action)
			if l.motors[i].Count > 0 {
				word = uint64(int64(action))
			}
			request = binary.LittleEndian.AppendUint64(request, word)
		}
	}
	return request
}

// read puts the start of a reply into the frame, and returns the rest.
func (l *life) read(reply []byte, f *world.Frame) ([]byte, error) {
	size := 8 * (2 + len(l.observations))
	for t, done := range f.Done {
		if done {
			continue
		}
		if len(reply) < size {
			return nil, l.cite(errGarbled)
		}
		if err := l.take(reply[:size], t, f); err != nil {
			return nil, fault.Inputf("%s with seed %d, %s: %w", l.config.ID, l.seeds[t], l.when(), err)
		}
		reply = reply[size:]
	}
	return reply, nil
}

func (l *life) when() string {
	if l.steps == 0 {
		return "at its reset"
	}
	return fmt.Sprintf("in step %d", l.steps)
}

// take reads one trial's part of a reply.
func (l *life) take(row []byte, trial int, f *world.Frame) error {
	number := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(row[8*i:])) }
	seen := l.seen[trial]
	for i := range seen {
		seen[i] = number(2 + i)
		if o := &l.observations[i]; !o.allows(seen[i]) {
			return fmt.Errorf("%s is %g, which is not in its space", o.Name, seen[i])
		}
	}
	for i := range l.sensors {
		l.sensors[i].sense(seen[l.sensors[i].index], f.Sensors, trial)
	}
	reward := number(0)
	if !stats.Finite(reward) {
		return fmt.Errorf("the reward is %g", reward)
	}
	f.Score[trial] += reward
	f.Done[trial] = number(1) != 0
	if f.Done[trial] {
		l.playing--
		return l.finish(&f.Score[trial])
	}
	if l.steps == l.spec.Trials[0].Steps {
		return fmt.Errorf("the episode has not ended; set world.steps to cut it off, at up to %d", world.MaxSteps)
	}
	return nil
}

// allows holds a real number only to what a sensor can be, since many environments pass their own bounds.
func (f *field) allows(value float64) bool {
	const largest = 1e30 // times any gain, it is still a finite float32
	if f.Count == 0 {
		return math.Abs(value) <= largest
	}
	return value == math.Floor(value) && value >= *f.Low && value < *f.Low+float64(f.Count)
}

func (l *life) finish(score *float64) error {
	low, high := l.spec.LowestScore, l.spec.HighestScore
	within := max(low, min(high, *score))
	const slack = 1e-6 // for sums of rewards in single precision
	if !l.config.Clip && math.Abs(*score-within) > slack*(high-low) {
		return fmt.Errorf("the return is %g, outside the range from %g to %g; "+
			"widen world.score_range, or set world.clip = true to count it as %g", *score, low, high, within)
	}
	*score = within
	return nil
}

func (l *life) Concepts(lane int, values []world.Value) error {
	for i, index := range l.concepts {
		value := l.seen[lane][index]
		values[i] = world.Value{Number: value}
		if l.observations[index].Count > 0 {
			values[i] = world.Value{Label: strconv.Itoa(int(value))}
		}
	}
	return nil
}

// Picture lists the first observations.
func (l *life) Picture(trial int) (string, error) {
	const most = 16
	var lines []string
	for i, value := range l.seen[trial][:min(most, len(l.observations))] {
		line := fmt.Sprintf("%-20.20s %10.4g", l.observations[i].Name, value)
		if slices.Contains(l.hidden, i) {
			line += "  hidden"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}
