// Package convert turns the buckets in a Terraform state into orders that import
// them, and lists all that a take-over would change.
package convert

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/convert/terraform"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
)

// Options say how to write the orders.
type Options struct {
	Namespace, Group string
	// CostCenter may be empty. Each bucket's tag counts then.
	CostCenter string
	// CostCenterPattern is the platform's, or empty for the default.
	CostCenterPattern string
	// OrdersOnly leaves the settings out.
	OrdersOnly bool
}

// Validate names the first flag that no order could use.
func (o Options) Validate() error {
	switch {
	case len(validation.IsDNS1123Label(o.Namespace)) > 0:
		return fmt.Errorf("--namespace %s is not valid: write the name of the team's namespace", fault.Quote(o.Namespace))
	case len(validation.IsDNS1123Subdomain(o.Group)) > 0 || !strings.Contains(o.Group, "."):
		return fmt.Errorf("--group %s is not valid: write the API group without a version, such as platform.example.com", fault.Quote(o.Group))
	case o.costCenters() == costcenter.Any:
		return fmt.Errorf("--cost-center-pattern %s is not valid: write the platform's regular expression", fault.Quote(o.CostCenterPattern))
	case o.CostCenter != "" && !o.costCenters().Allows(o.CostCenter):
		return fmt.Errorf("--cost-center %s is not valid: %s, or give --cost-center-pattern", fault.Quote(o.CostCenter), strings.TrimSuffix(o.costCenters().Fix, " in quotes"))
	default:
		return nil
	}
}

// costCenters returns costcenter.Any for a faulty pattern.
func (o Options) costCenters() *costcenter.Rule {
	if o.CostCenterPattern == "" {
		return costcenter.Default
	}
	rule, _ := costcenter.Like(o.CostCenterPattern)
	return rule
}

// A Result has an order for each bucket that can have one.
type Result struct {
	Options

	buckets []*bucket
	// others is about what has no order.
	others list
}

// Convert reads a state. Its errors are sentences without a subject, for the file's name to start.
func Convert(from io.Reader, o Options) (*Result, error) {
	state, err := terraform.Read(from)
	if err != nil {
		return nil, err
	}
	if len(state.Buckets)+len(state.Strays) == 0 {
		return nil, errors.New("has no aws_s3_bucket: check the folder and the workspace. A data source does not count")
	}

	r := &Result{Options: o}
	for _, s := range state.Strays {
		r.others.add(notConverted, "%s", whyStray(s))
	}
	common := sharedBy(state)
	for _, from := range state.Buckets {
		if !aws.IsBucketName(from.Name) || !aws.IsRegion(from.Region) {
			r.others.add(notConverted, "%s has the name %q and the region %q, which no order can have. Leave it in Terraform.", from.Resources[0].Address, from.Name, from.Region)
			continue
		}
		b := &bucket{Options: o, from: from, state: state, shared: common, name: r.freeName(from.Name)}
		b.convert()
		r.buckets = append(r.buckets, b)
	}

	// So far, each order was checked with only its own settings.
	all := r.settings()
	for _, b := range r.buckets {
		// The others' policies cannot matter to it, and checking them again is most of the cost.
		all.Policies = nil
		b.addPolicy(&b.draft, &all)
		for _, problem := range b.check(b.Spec, all) {
			b.add(toDo, "The function refuses this order: %s.", problem)
		}
		b.convertCostCenter()
	}
	return r, nil
}

// LeftOver counts the entries of the list that need a decision.
func (r *Result) LeftOver() int {
	n := r.others.leftOver()
	for _, b := range r.buckets {
		n += b.leftOver()
	}
	return n
}

func whyStray(s terraform.Stray) string {
	switch {
	case s.Deposed:
		return fmt.Sprintf("%s has a deposed object for the bucket %q. The next apply destroys that object: check the plan first.", s.Address, s.Bucket)
	case s.Type == "aws_s3_directory_bucket":
		return s.Address + " is a directory bucket, which no order can have. Leave it in Terraform."
	default:
		return fmt.Sprintf("%s configures the bucket %q, which is not in this state. If an order takes that bucket over, add this to the order by hand, and remove it from this state.", s.Address, s.Bucket)
	}
}

// freeName returns a name that suits both an order and its entry in the setting policies.
func (r *Result) freeName(bucketName string) string {
	base := strings.ReplaceAll(bucketName, ".", "-")
	name := base
	for n := 2; slices.ContainsFunc(r.buckets, func(b *bucket) bool { return b.name == name }); n++ {
		suffix := fmt.Sprint("-", n)
		name = base[:min(len(base), validation.DNS1123LabelMaxLength-len(suffix))] + suffix
	}
	return name
}

// A bucket is one bucket on its way to an order.
type bucket struct {
	Options
	draft
	list

	from   *terraform.Bucket
	state  *terraform.State
	shared shared
	name   string
}

// convert adds one part after another. Where two exclude each other, the earlier one stays.
func (b *bucket) convert() {
	// Any valid cost center will do for the checks. convertCostCenter sets the real one.
	b.Spec = order.Spec{CostCenter: "0000", Region: b.from.Region, ExistingBucket: &b.from.Name, RetainOnDelete: true}
	b.convertTags()
	b.convertVersioning()
	b.convertLifecycle()
	b.convertLock()
	b.convertEncryption()
	b.convertCORS()
	b.convertNotifications()
	b.convertReplication()
	b.convertMetrics()
	b.convertInventory()
	b.convertPolicy()
	b.convertLogging()
	b.listPublicAccess()
	b.listTheRest()
}
