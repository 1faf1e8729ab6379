package s3

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// allControls are Security Hub's controls for a bucket. MFA delete is left out,
// because only an account's root user can meet it. The XRD says what each one means.
var allControls = []string{
	"S3.2", "S3.3", "S3.5", "S3.6", "S3.7", "S3.8", "S3.9", "S3.10", "S3.11", "S3.12", "S3.13", "S3.14", "S3.15", "S3.17",
}

// metControls returns the controls that the first bucket's ready configuration meets.
func (p *planner) metControls(progress xr.Progress) *order.SecurityControls {
	var met []string
	for key, controls := range p.controls {
		if progress.Send[key].Ready {
			met = append(met, controls...)
		}
	}
	// S3.10 asks that a versioned bucket has a lifecycle.
	if slices.Contains(met, "S3.13") && slices.Contains(met, "S3.14") {
		met = append(met, "S3.10")
	}
	controls := &order.SecurityControls{Met: []string{}, Unmet: []string{}}
	for _, id := range allControls {
		if slices.Contains(met, id) {
			controls.Met = append(controls.Met, id)
		} else {
			controls.Unmet = append(controls.Unmet, id)
		}
	}
	return controls
}
