package controller

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The reconciler calls Update for a missing resource that it may not create.
var errMayNotCreate = errors.New("external resource does not exist, and managementPolicies does not have Create")

func externalName(o metav1.Object) string {
	return cmp.Or(meta.GetExternalName(o), o.GetName())
}

func may(mg resource.Managed) managed.ManagementPoliciesChecker {
	return managed.NewManagementPoliciesResolver(true, mg.GetManagementPolicies())
}

func setReady(mg resource.Managed, c xpv2.Condition) {
	mg.SetConditions(c.WithObservedGeneration(mg.GetGeneration()))
}

// setMissing leaves Creating alone. Going back and forth would give a creation that
// keeps failing a new transition time, and so a write, at each retry.
func setMissing(mg resource.Managed) {
	if !may(mg).ShouldCreate() || mg.GetCondition(xpv2.TypeReady).Reason != xpv2.ReasonCreating {
		setReady(mg, xpv2.Unavailable())
	}
}

// failures collects the errors of steps that must not hold each other up.
type failures []error

// add notes that a step failed, if it did, and returns whether it succeeded.
func (f *failures) add(step string, err error) bool {
	if err != nil {
		*f = append(*f, fmt.Errorf("cannot %s: %w", step, err))
	}
	return err == nil
}

// err returns the errors on one line, or nil.
func (f *failures) err() error {
	if len(*f) == 0 {
		return nil
	}
	return errors.New(strings.ReplaceAll(errors.Join(*f...).Error(), "\n", "; "))
}
