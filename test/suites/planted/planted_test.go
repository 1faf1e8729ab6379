// Package planted shows that the contract can fail. It plants one fault at a time in the lifecycle, and requires that a
// check of internal/testkit/contract catches it. The faults are in overlays, so no file of the repository changes.
package planted

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

type fault struct {
	name string
	// file is in internal/xr. It must have old exactly once, and planted takes its place.
	file, old, planted string
	// check is the -run pattern of one test and one pair. Each of its parts must be a whole name.
	check string
}

var faults = []fault{
	{
		name: "AHoldDropsAnObject", file: "stop.go",
		old: "range h.LetGo", planted: `range append(h.LetGo, "cluster")`,
		check: "TestAHoldSendsEveryObject/cnpg",
	},
	{
		name: "AHoldLosesTheSecondOwner", file: "stop.go",
		old: "OwnedBy(manifest, o.RetentionOwner())", planted: "manifest",
		check: "TestAHoldDropsAndLoosensNothing/tenant",
	},
	{
		name: "AHoldIgnoresTighten", file: "stop.go",
		old: "api.Tighten(key, e.Object)", planted: "nil",
		check: "TestProtectionGetsThroughAHold/cnpg",
	},
	{
		name: "ARefusalWithObjectsIsFatal", file: "stop.go",
		old: "s.Objects.HasObjects() || ", planted: "",
		check: "TestEverySituation/cnpg",
	},
	{
		name: "AForeignObjectIsAdoptable", file: "classify.go",
		old: "= Foreign,", planted: "= Adoptable,",
		check: "TestAForeignObjectIsNotTakenOver/cnpg",
	},
	{
		name: "AnEarlierOrdersObjectIsTaken", file: "classify.go",
		old: "= EarlierOrders", planted: "= Adoptable",
		check: "TestAnEarlierOrdersObjectIsWaitedFor/cnpg",
	},
	{
		name: "AFaultyNewOrderAdopts", file: "classify.go",
		old: "if e.isHeld {", planted: "if e.isHeld || e.IsOwn() {",
		check: "TestAFaultyOrderAdoptsNothingThatItHasOnlyFound/cnpg",
	},
	{
		name: "StalledIsNeverTrue", file: "status.go",
		old: "condition(Stalled, isStalled,", planted: "condition(Stalled, false,",
		check: "TestEverySituation/sync",
	},
	{
		name: "ObservedGenerationIsStale", file: "status.go",
		old: "ObservedGeneration: s.Composite.Generation", planted: "ObservedGeneration: 1",
		check: "TestEverySituation/sync",
	},
	{
		name: "OnDeleteAlwaysSaysRetain", file: "status.go",
		old: "string(worst)", planted: "string(Retain)",
		check: "TestOnDeleteTellsWhatDeletionDoes/cnpg",
	},
}

func TestTheContractCatchesEachFault(t *testing.T) {
	var checks []string
	for _, f := range faults {
		checks = append(checks, f.check)
	}
	sound := runContract(checks)
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			overlay := f.overlay(t)
			if sound.verdicts[f.check] != "pass" {
				t.Fatalf("%s must run and pass without the fault:\n%s", f.check, sound.output)
			}
			faulty := runContract([]string{f.check}, "-overlay", overlay)
			switch verdict := faulty.verdicts[f.check]; {
			case verdict == "pass":
				t.Errorf("%s misses the fault", f.check)
			case verdict != "fail", strings.Contains(faulty.output, "\npanic: "):
				t.Errorf("%s does not build or run to its end, which is not catching the fault:\n%s", f.check, faulty.output)
			default:
				t.Logf("%s says: %s", f.check, complaint.FindString(faulty.output))
			}
		})
	}
}

var complaint = regexp.MustCompile(`\w+_test\.go:\d+: .*`)

// overlay returns the path of a file for go test -overlay.
func (f fault) overlay(t *testing.T) string {
	t.Helper()
	path := filepath.Join("internal", "xr", f.file)
	source := project.Text(path)
	if n := strings.Count(source, f.old); n != 1 {
		t.Fatalf("%s has %q %d times, want once: fit this fault to the code", path, f.old, n)
	}
	dir := t.TempDir()
	faulty, overlay := filepath.Join(dir, f.file), filepath.Join(dir, "overlay.json")
	replace := map[string]map[string]string{"Replace": {project.Path(path): faulty}}
	project.Check(os.WriteFile(faulty, []byte(strings.Replace(source, f.old, f.planted, 1)), 0o600))
	project.Check(os.WriteFile(overlay, project.Must(json.Marshal(replace)), 0o600))
	return overlay
}

type run struct {
	// verdicts has pass, fail or skip for each test that has ended, by its full name.
	verdicts map[string]string
	output   string
}

func runContract(checks []string, flags ...string) run {
	var patterns []string
	for _, check := range checks {
		patterns = append(patterns, "^"+strings.ReplaceAll(check, "/", "$/^")+"$")
	}
	args := []string{"test", "./internal/testkit/contract", "-json", "-count=1", "-vet=off", "-timeout=5m", "-run", strings.Join(patterns, "|")}
	// The exit code is the same for a failed build as for a failed check, so only the events count.
	events, err := project.Run("", "go", append(args, flags...)...)
	if events == "" && err != nil {
		return run{output: err.Error()}
	}
	verdicts := map[string]string{}
	var output strings.Builder
	for line := range strings.Lines(events) {
		var event struct{ Action, Test, Output string }
		project.Check(json.Unmarshal([]byte(line), &event))
		switch text := strings.TrimSpace(event.Output); {
		case event.Action == "pass", event.Action == "fail", event.Action == "skip":
			verdicts[event.Test] = event.Action
		case !strings.HasPrefix(text, "=== ") && !strings.HasPrefix(text, "--- PASS"):
			output.WriteString(event.Output)
		}
	}
	return run{verdicts, "\n" + output.String()}
}
