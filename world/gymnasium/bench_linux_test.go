package gymnasium

import (
	"fmt"
	"testing"

	"golang.org/x/sys/unix"

	"evocog.example/evocog/internal/xslices"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// cpuSeconds returns the time of this process, and of the children that wait in a pool.
func cpuSeconds(p *pool) (seconds float64) {
	clocks := []int32{unix.CLOCK_PROCESS_CPUTIME_ID}
	for _, c := range p.idle {
		clocks = append(clocks, int32(^c.sender.pid<<3|2)) // as clock_getcpuclockid gives it
	}
	for _, clock := range clocks {
		var t unix.Timespec
		_ = unix.ClockGettime(clock, &t)
		seconds += float64(t.Nano()) / 1e9
	}
	return seconds
}

func balanceAll(f *world.Frame, trial int, _ *random.Stream) float64 { return push(f, trial, 1) }

func anyForce(f *world.Frame, trial int, rng *random.Stream) float64 {
	return anyTorque(f, trial, rng) / 2
}

func eitherAction(f *world.Frame, trial int, rng *random.Stream) float64 {
	f.Motors[0][trial] = float32(rng.IntN(2))
	return float64(f.Motors[0][trial])
}

// A schedule runs the jobs of a generation.
type schedule func(w *World, trials []int, n int, job func(world.Instance, int) error) error

func oneAtATime(w *World, trials []int, n int, job func(world.Instance, int) error) error {
	in, err := w.Open(trials)
	for i := 0; i < n && err == nil; i++ {
		err = job(in, i)
	}
	return err
}

// playTurn plays generations of the preset's size, for a tenth of a second or more.
func playTurn(b *testing.B, w *World, each schedule, p policy, key random.Key) (r replay, steps int) {
	const population, enoughSteps = 40, 20_000
	trials := xslices.Indices[int](w.config.Trials)
	for generation := 0; steps < enoughSteps; generation++ {
		job := func(in world.Instance, i int) error {
			episodes, err := play(w, in, trials, key.At(generation).At(i), p, &r)
			for _, e := range episodes {
				steps += e.Steps
			}
			return err
		}
		if err := each(w, trials, population, job); err != nil {
			b.Fatal(err)
		}
	}
	return r, steps
}

func BenchmarkStep(b *testing.B) { benchmarkStep(b, (*World).interleave) }

// BenchmarkOneBrainAtATime is for environments whose copies are not known to be independent.
func BenchmarkOneBrainAtATime(b *testing.B) { benchmarkStep(b, oneAtATime) }

// benchmarkStep gives the CPU time of a trial's step in both processes, and its ratio to that of the same episodes
// in a plain Python loop. The two take turns, so that they meet the same machine. Starting Python is left out.
func benchmarkStep(b *testing.B, each schedule) {
	usual := DefaultConfig().Trials
	for _, c := range []struct {
		name, id string
		policy   policy
		trials   int
	}{
		{"balanced", "CartPole-v1", balanceAll, usual},
		{"balanced", "CartPole-v1", balanceAll, 64},
		{"half fall", "CartPole-v1", balance, usual},
		{"two stay up", "CartPole-v1", balanceFirst(2), usual},
		{"one stays up", "CartPole-v1", balanceFirst(1), usual},
		{"all fall", "CartPole-v1", balanceFirst(0), usual},
		{"balanced", "CartPole-v1", balanceAll, 1},
		{"random", "Acrobot-v1", anyAction, usual},
		{"random", "MountainCar-v0", anyAction, usual},
		{"random", "MountainCarContinuous-v0", anyForce, usual},
		{"random", "Pendulum-v1", anyTorque, usual},
		{"random", "FrozenLake-v1", anyAction, usual},
		{"random", "FrozenLake-v1", anyAction, 1},
		{"random", "Taxi-v3", anyAction, usual},
		{"random", "CliffWalking-v1", anyAction, usual},
		{"random", "Blackjack-v1", eitherAction, usual},
	} {
		b.Run(fmt.Sprintf("%s/%s/trials=%d", c.id, c.name, c.trials), func(b *testing.B) {
			playAlone := pythonAlone(b, c.id)
			w := newWorld(b, c.id, c.trials)
			playTurn(b, w, each, c.policy, random.Seed(0)) // which makes the copies
			var ours, alone, steps float64
			for n := 1; b.Loop(); n++ {
				before := cpuSeconds(w.children)
				r, taken := playTurn(b, w, each, c.policy, random.Seed(n))
				ours += cpuSeconds(w.children) - before
				_, seconds := playAlone(r)
				alone += seconds
				steps += float64(taken)
			}
			b.ReportMetric(1e9*ours/steps, "cpu-ns/trial-step")
			b.ReportMetric(ours/alone, "x-python-alone")
		})
	}
}
