// Package compose takes one request through the function's steps: settings,
// order, claim, leave, plan and progress.
package compose

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/claim"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/leave"
	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/plan"
	"example.com/platform/function-objectbucket/internal/progress"
	"example.com/platform/function-objectbucket/internal/settings"
)

var environmentConfigType = observed.Type{APIVersion: settings.EnvironmentConfigAPIVersion, Kind: settings.EnvironmentConfigKind}

type run struct {
	req     *fnv1.RunFunctionRequest
	lookups *observed.Lookups
	seen    observed.Resources
}

// Decide works out what to answer. It leaves the request as it is, and reads
// the clock only while a write of the provider is failing.
func Decide(req *fnv1.RunFunctionRequest, now func() time.Time) *Outcome {
	r := run{req: req, lookups: observed.NewLookups(req.GetRequiredResources()), seen: observed.ReadAll(req.GetObserved().GetResources())}
	outcome := r.decide()
	outcome.prompt(r.seen, now)
	outcome.requirements = r.lookups.Requirements()
	return outcome
}

func (r *run) decide() *Outcome {
	xr := r.req.GetObserved().GetComposite().GetResource()
	layers, problem := r.settings()
	if problem != "" {
		return fatal(progress.InvalidSettings, problem)
	}
	s := layers.For(pbstruct.At(xr, "metadata", "namespace").GetStringValue())

	var faults, misfits fault.List
	o := order.Parse(xr, s.DefaultRegion, pbstruct.IgnoreUnknown, &faults)
	if claim.CheckFit(o, r.seen, r.req.GetDesired().GetResources(), &misfits); misfits.Any() {
		misfits.Merge(faults)
		return fatal(progress.InvalidOrder, misfits.String())
	}

	var c claim.Claim
	if !faults.Any() && !r.lookups.Pending() {
		c = (&claim.Evidence{Order: o, Settings: s, Lookups: r.lookups, Observed: r.seen}).Decide(&faults)
	}
	if r.lookups.Pending() {
		return r.wait(o)
	}

	verdict := leave.Judge(o, s, r.seen)
	// What the platform lacks or has taken back must not keep a bucket deletable.
	if !faults.Any() && verdict.Unusable.Any() && r.lacksRetention(o) {
		return r.keep(o, leave.Revoke(o, s, r.seen), progress.Condition{Reason: progress.InvalidOrder, Message: verdict.Unusable.String()})
	}
	faults.Merge(verdict.Unusable)
	in := &plan.Input{Order: verdict.Allowed, Settings: s, Observed: r.seen, Bucket: c.Bucket, Stance: c.Stance}
	var p *plan.Plan
	if !faults.Any() {
		p = plan.For(in, &faults)
	}
	if faults.Any() || verdict.Refused.Any() && !r.managesBucket() {
		faults.Merge(verdict.Refused)
		return r.refuse(o, s, faults.String())
	}
	return r.compose(in, p, c.Notes, verdict.Refused)
}

// settings returns the settings' layers, or what is wrong with them.
func (r *run) settings() (*settings.Layers, string) {
	var layers settings.Layers
	var faults fault.List
	if layers.ReadInput(r.req.GetInput(), &faults); faults.Any() {
		return nil, "the Settings in the Composition: " + faults.String()
	}
	name := layers.Input.EnvironmentConfig
	if name == "" {
		return &layers, ""
	}
	config, answered := r.lookups.Named(environmentConfigType, "", name)
	if answered && config == nil {
		return nil, "the EnvironmentConfig " + name + " is missing: orders wait until the platform team creates it, with empty data for the defaults"
	}
	if layers.ReadEnvironment(config, &faults); faults.Any() {
		return nil, "the EnvironmentConfig " + name + ": " + faults.String()
	}
	return &layers, ""
}

func (r *run) lacksRetention(o *order.Order) bool {
	for key, seen := range r.seen {
		if _, ours := plan.SlotOf(key); ours && seen.Bucket != nil && seen.MayDelete() && o.Spec.Retains() {
			return true
		}
	}
	return false
}

// managesBucket goes by the settings too, since they can outlive the Bucket object.
func (r *run) managesBucket() bool {
	for key, seen := range r.seen {
		if slot, _ := plan.SlotOf(key); slot.Type.APIVersion == observed.S3APIVersion && !seen.ObservesOnly() {
			return true
		}
	}
	return false
}

func (r *run) compose(in *plan.Input, p *plan.Plan, notes []string, refused fault.List) *Outcome {
	for _, planned := range p.Resources {
		if r.req.GetDesired().GetResources()[planned.Key] != nil {
			return fatal(progress.InvalidSettings, "an earlier step of the Composition composes the resource "+planned.Key+", which is this function's: give it another name there")
		}
	}
	report := progress.Assess(in, p, r.lookups, notes)
	if refused.Any() {
		message := refused.String() + ". The bucket goes on without this."
		if report.Condition.Reason != progress.Available {
			message += " " + report.Condition.Message
		}
		report.Condition = progress.Condition{Reason: progress.InvalidOrder, Message: message}
	}
	if report.Condition.Reason == progress.Available {
		report.Status.ProvisionedGeneration = in.Order.Generation
	}
	return &Outcome{Report: report, throttled: in.Order.Throttled}
}

// refuse is fatal, unless that would keep in force what the platform has withdrawn.
func (r *run) refuse(o *order.Order, s *settings.Effective, message string) *Outcome {
	revoked := leave.Revoke(o, s, r.seen)
	if len(revoked) == 0 {
		return fatal(progress.InvalidOrder, message)
	}
	return r.keep(o, revoked, progress.Condition{Reason: progress.InvalidOrder, Message: message})
}

// wait is the answer while Crossplane fetches what we asked for. Crossplane
// throws it away, but it must not be one that would delete anything.
func (r *run) wait(o *order.Order) *Outcome {
	return r.keep(o, nil, progress.Condition{Reason: progress.Creating, Message: "Waiting for Crossplane to fetch required resources."})
}

// keep sends all that is observed as it is, but for the changed resources and
// for retention that the order asks for.
func (r *run) keep(o *order.Order, changed map[string]*structpb.Struct, condition progress.Condition) *Outcome {
	report := progress.Report{Resources: map[string]progress.Resource{}, Status: o.Status, Condition: condition, Ready: o.WasReady}
	report.Status.ProvisionedGeneration = 0
	for key, seen := range r.seen {
		if _, ours := plan.SlotOf(key); !ours || r.req.GetDesired().GetResources()[key] != nil {
			continue
		}
		manifest := changed[key]
		if manifest == nil {
			manifest = plan.Keep(seen)
		}
		if seen.Bucket != nil && seen.MayDelete() && o.Spec.Retains() {
			manifest = plan.WithoutDelete(manifest)
		}
		report.Resources[key] = progress.Resource{Manifest: manifest, Ready: seen.Standing()}
	}
	return &Outcome{Report: report}
}
