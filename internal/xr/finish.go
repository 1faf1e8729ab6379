package xr

import (
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
)

// A Plan is all that a sound order leads to. Its texts are whole sentences that stay the same from run to run.
type Plan struct {
	Resources []Resource
	// Ending has the keys in Resources that are on their way out.
	Ending []string
	// LetsGo names the order's objects that may go if the plan lacks them. Any other stays, as on hold.
	LetsGo func(key string) bool
	// Beside has more to send, which the order does not wait for.
	Beside map[string]Desired

	// Causes and Errors say why the order is not available.
	Causes []Condition
	Errors []Failure
	// Refused has the parts that the order goes without. A cause must word them.
	Refused fault.List
	// IsNew makes a wait Creating, and not Configuring.
	IsNew bool
	// Awaited names more that the order is not ready without.
	Awaited []string
	// NamesKeys words an awaited resource by its key, for resources that share one name.
	NamesKeys bool
	// Waits keep the order from being available. Hints only explain an awaited resource.
	Waits, Hints []string
	// Notes are shown although nothing is wrong, and Remarks only by the commands.
	Notes, Remarks []string

	Report func(Progress) Report
}

// Say adds a cause.
func (p *Plan) Say(reason Reason, sentence ...string) {
	p.Causes = append(p.Causes, Condition{Reason: reason, Message: sentences(sentence...)})
}

// A Report is an API's part of the status and the condition.
type Report struct {
	// Status lacks the generations. Its onDelete counts only while no resource holds data.
	Status *structpb.Struct
	// IsUsable must be worked out from what is observed, also on hold.
	IsUsable bool
	Notes    []string
	// RunAgainIn is as in Result.
	RunAgainIn time.Duration
}

// Finish gates a plan, and reports where the order stands.
func Finish(s *State, api API, p *Plan) *Result {
	resources, ending := s.withUnplanned(api, p)
	progress := Gate(resources)
	maps.Copy(progress.Send, p.Beside)
	var awaited []string
	for _, r := range resources {
		switch {
		case r.IsUnawaited || progress.Send[r.Key].Ready:
		case p.NamesKeys:
			awaited = append(awaited, r.Key)
		default:
			awaited = append(awaited, RefTo(r.Manifest).String())
		}
	}
	progress.Waiting = append(progress.Waiting, p.Awaited...)
	report := p.Report(progress)
	report.IsUsable = report.IsUsable && len(progress.Waiting) == 0
	report.Notes = slices.Concat(p.Notes, report.Notes)

	result := s.result(api, p.condition(append(awaited, p.Awaited...)), progress.Send, report)
	result.Details = s.details(p.Refused)
	d := &result.Details
	d.Planned, d.Ending, d.Notes, d.Remarks = resources, ending, p.Notes, p.Remarks
	return result
}

// withUnplanned adds the order's objects that the plan lacks, but for those that Crossplane is to delete now.
func (s *State) withUnplanned(api API, p *Plan) (resources []Resource, ending []string) {
	unplanned := s.Objects.With(Controlled, Adoptable)
	for _, r := range p.Resources {
		delete(unplanned, r.Key)
	}
	resources, ending = append([]Resource{}, p.Resources...), slices.Clip(p.Ending)
	for _, key := range slices.Sorted(maps.Keys(unplanned)) {
		o := unplanned[key]
		// Crossplane takes its label off an object before it deletes it, and its cache can still show that.
		isJustDeleted := !o.IsUnowned() && o.Metadata.Labels[LabelComposite] == ""
		switch {
		case p.LetsGo == nil || !p.LetsGo(key):
			manifest := s.kept(o, api.Tighten(key, o))
			resources = append(resources, Resource{Key: key, Manifest: manifest, Observed: o, IsUnawaited: true})
		case !s.Objects[key].IsDeletable && !isJustDeleted && !o.Terminating():
			// Once it is sent, Crossplane observes and controls it.
			resources, ending = append(resources, Resource{Key: key, Manifest: s.kept(o, nil), Observed: o}), append(ending, key)
		}
	}
	return resources, ending
}

// urgency has the reason that wins first. An alert goes by BackupFailed, so nothing may hide it.
var urgency = []Reason{
	BackupFailed, InvalidOrder, InvalidSettings, ProviderError, Creating, TakeOverRequired, Configuring,
}

func (p *Plan) condition(awaited []string) Condition {
	causes, waits := append(explain(p.Errors), p.Causes...), p.Waits
	explainsWait := func(c Condition) bool { return !c.Reason.IsRefusal() }
	if len(awaited) > 0 && !slices.ContainsFunc(causes, explainsWait) {
		waits = slices.Concat([]string{"Waiting for " + fault.AllOf(awaited) + "."}, p.Hints, waits)
	}
	if len(waits) > 0 {
		causes = append(causes, Condition{Reason: Configuring, Message: sentences(waits...)})
		if p.IsNew {
			causes[len(causes)-1].Reason = Creating
		}
	}
	slices.SortStableFunc(causes,
		func(a, b Condition) int { return slices.Index(urgency, a.Reason) - slices.Index(urgency, b.Reason) })
	all := Condition{Reason: Available, IsPassing: true}
	for _, c := range slices.Backward(causes) {
		needsPerson := c.Reason == ProviderError && !c.IsPassing
		all = Condition{
			Reason: c.Reason, Message: sentences(c.Message, all.Message), IsPassing: all.IsPassing && !needsPerson,
		}
	}
	return all
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return s == "" }), " ")
}
