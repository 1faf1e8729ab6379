package s3

import "example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"

type notificationParameters struct {
	EventBridge bool `json:"eventbridge"`
}

func planNotification(b *bucket) *desired {
	switch {
	case b.options.Events:
		return wantExactly(notificationParameters{EventBridge: true}, "S3.11")
	case b.observed(composed.KeyNotification) != nil:
		return wantExactly(notificationParameters{EventBridge: false})
	default:
		return nil
	}
}
