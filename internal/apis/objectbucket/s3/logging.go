package s3

import "example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"

type loggingParameters struct {
	TargetBucket string `json:"targetBucket"`
	TargetPrefix string `json:"targetPrefix"`
	KeyFormat    struct {
		Partitioned struct {
			DateSource string `json:"partitionDateSource"`
		} `json:"partitionedPrefix"`
	} `json:"targetObjectKeyFormat"`
}

func planLogging(b *bucket) *desired {
	target := b.in.Settings.AccessLogBuckets[b.Region]
	// A bucket that logged to itself would log its logs without end.
	if !b.hardened() || target == "" || target == b.Name {
		return nil
	}
	// S3 adds the account, region, bucket and date to this prefix.
	parameters := loggingParameters{TargetBucket: target, TargetPrefix: "s3-access/"}
	parameters.KeyFormat.Partitioned.DateSource = "EventTime"
	d := want(parameters, func(got loggingParameters) bool {
		return got.TargetBucket == parameters.TargetBucket && got.TargetPrefix == parameters.TargetPrefix
	}, "S3.9")
	d.notInBucket = b.state().Logging.TargetBucket == ""
	return d
}

func replacesLogging(_ *bucket, state *composed.BucketState) string {
	if state.Logging.TargetBucket == "" {
		return ""
	}
	return "access logging (to " + state.Logging.TargetBucket + ")"
}
