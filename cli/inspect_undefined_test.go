package cli_test

import (
	"regexp"
	"testing"
)

const neverScript = `
trials = [trial((cue, 0, 0), 2) for cue in (0, 1)]

def sensors(s):
    return [s[0] == 1 and s[1] == 0]

def step(s, motor):
    return (s[0], s[1] + 1, motor)

def score(s):
    return s[0] == s[2]

def concepts(s):
    return {"cue": s[0], "never": None}
`

func TestAConceptThatNeverHasAValueHasNoR(t *testing.T) {
	w := newWorkbench(t)
	inspect := []string{"inspect", w.write("a.logic", "n1 = n0 | n1 \n n2 = n1"),
		"--set=world.script=" + w.write("never.star", neverScript), "--set=brain.hidden=1"}
	rows := w.write("a.csv", "trial,cue,never,n0,n1,n2\n"+
		"0,0,<NA>,0,0,0\n0,0,<NA>,0,0,0\n1,1,<NA>,1,0,0\n1,1,<NA>,0,1,0\n")
	measure := []string{"measure", rows, "--env=cue,never", "--sensors=n0", "--brain=n1,n2", "--complete"}

	const ofCue = 0.688721875540867 // 3/4 of the entropy of 1/3
	want := map[string]any{
		"r_by_concept": map[string]any{"cue": ofCue, "never": nil},
		"r_by_node": map[string]any{
			"cue":   map[string]any{"n1": ofCue, "n2": 0.0},
			"never": map[string]any{"n1": nil, "n2": nil},
		},
	}
	for line, args := range map[string][]string{`together +0.689 +-\n`: inspect, `never +-\n`: measure} {
		w.agree(want, w.json(append(args, "--json", "--html", w.path(args[0]+".html"))...), "r_by_concept", "r_by_node")
		if out := w.ok(args...); !regexp.MustCompile(line).MatchString(out) {
			t.Errorf("%s lacks %q:\n%s", args[0], line, out)
		}
	}
}
