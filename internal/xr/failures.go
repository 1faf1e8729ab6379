package xr

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Failure is a provider's error on one object.
type Failure struct {
	Object        *Object
	Error, Advice string
	IsPassing     bool
}

// A Remedy applies if an error has one of its Signs. Providers give no codes, only words.
type Remedy struct {
	Signs []string
	// Kind, if set, limits it to objects of that kind.
	Kind string
	// Advice may name the object as {resource}, and its bucket or database as {name}.
	Advice string
	// IfNew is more advice for an order that has no data yet.
	IfNew string
	// IsPassing is set if the error ends without anyone's help.
	IsPassing bool
}

// Remedies are tried in order. The first that applies counts.
type Remedies []Remedy

// These are the same for several providers.
var (
	RemedyForHalfIdentity = Remedy{
		Signs:  []string{identityChange},
		Advice: "The provider cannot read this after a failed create. If this lasts, the platform team must restart the provider's pod.",
	}
	RemedyForSecret = Remedy{
		Signs:  []string{"credentials secret"},
		Advice: "The ProviderConfig names a Secret that the provider cannot read. The platform team must create that Secret, or correct the ProviderConfig.",
	}
	RemedyForConfig = Remedy{
		Signs:  []string{"ProviderConfig"},
		Advice: "The platform team must create that ProviderConfig. A corrected setting providerConfigRef applies only to new orders.",
	}
	RemedyForDenial = Remedy{
		Signs:  []string{"AccessDenied", "UnauthorizedOperation", "StatusCode: 403"},
		Advice: "The provider's role lacks this permission, or an organisation policy denies it. Tell the platform team.",
	}
	RemedyForOverload = Remedy{
		Signs:  []string{"OperationAborted", "SlowDown", "Throttling", "RequestLimitExceeded", "InvalidDBInstanceState"},
		Advice: "This error is temporary. The provider tries again.", IsPassing: true,
	}
	RemedyForPause = Remedy{
		Signs:  []string{"ReconcilePaused"},
		Advice: "The platform team can resume it: kubectl annotate {resource} crossplane.io/paused-",
	}
)

// Explain returns the failure for an error, and the remedy's IfNew.
func (all Remedies) Explain(o *Object, err, name string) (failure Failure, ifNew string) {
	for _, r := range all {
		isForKind := r.Kind == "" || r.Kind == o.Kind
		if isForKind && ContainsAny(err, r.Signs...) {
			advice := strings.NewReplacer("{resource}", o.ForKubectl(), "{name}", name).Replace(r.Advice)
			return Failure{Object: o, Error: err, Advice: advice, IsPassing: r.IsPassing}, r.IfNew
		}
	}
	return Failure{Object: o, Error: err}, ""
}

// ContainsAny reports whether a provider's error has one of some signs.
func ContainsAny(err string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(err, sign) })
}

// explain words the first few failures. In an outage all objects fail alike, so each advice is given once.
func explain(failures []Failure) []Condition {
	const maxNamed = 3
	if len(failures) == 0 {
		return nil
	}
	var said []string
	for _, f := range failures[:min(len(failures), maxNamed)] {
		said = append(said, fmt.Sprintf("%s %s: %s.", f.Object.Kind, f.Object.Metadata.Name, StableError(f.Error)))
		if !slices.Contains(said, f.Advice) {
			said = append(said, f.Advice)
		}
	}
	if len(failures) > maxNamed {
		said = append(said, fmt.Sprintf("%d more resources report errors.", len(failures)-maxNamed))
	}
	needsPerson := slices.ContainsFunc(failures, func(f Failure) bool { return !f.IsPassing })
	return []Condition{{Reason: ProviderError, Message: sentences(said...), IsPassing: !needsPerson}}
}

// LookUpProviderConfig asks for that of an object that has no condition, for Problem.
// The AWS providers write none while the ProviderConfig is missing.
func (l *Lookups) LookUpProviderConfig(o *Object) {
	ref, namespace := o.Spec.ProviderConfigRef, ""
	// Crossplane would wait in vain for any other kind, which it may not read.
	if len(o.Status.Conditions) > 0 || !isConfigKind(ref.Kind) {
		return
	}
	if ref.Kind == "ProviderConfig" {
		namespace = o.Metadata.Namespace
	}
	answer := l.Named(Type{APIVersion: "aws.m.upbound.io/v1beta1", Kind: ref.Kind}, namespace, ref.Name)
	if answer.Known && answer.First() == nil {
		o.missingConfig = "the " + ref.Kind + " " + path.Join(namespace, ref.Name) + " does not exist"
	}
}

// Problem is Failure, with a missing ProviderConfig.
func (o *Object) Problem() string { return cmp.Or(o.missingConfig, o.Failure()) }

func isConfigKind(kind string) bool {
	return kind == "ClusterProviderConfig" || kind == "ProviderConfig"
}
