package histories

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A backend has all that differs between the histories on AWS and on MinIO.
type backend struct {
	histories  int
	schemas    func() map[string]*structpb.Struct
	newCluster func() *simulator.Cluster
	// prepared are settings that allow all, and ownConfig is a team's ProviderConfig.
	prepared, ownConfig *structpb.Struct
	beginnings          []beginning
	// events are grouped, so that each kind of event is about as likely as the others.
	events [][]event
	// paces say how far the provider gets after an event. It usually keeps up, but not always.
	paces []time.Duration

	hasBucket func(w *simulator.World, name string) bool
	// recover repairs the store, and waits until the provider has caught up.
	recover func(*history)
	// These check a response, and the store at rest. checkDeletion may be nil.
	checkResponse               func(*history, *order, *fnv1.RunFunctionResponse)
	checkAccess, checkAvailable func(*history, *order)
	checkDeletion               func(*history, *order)
}

var onAWS = &backend{
	histories: 5000, schemas: project.ProviderSchemas,
	newCluster: func() *simulator.Cluster {
		c := subject.NewCluster()
		project.Check(c.S3.Put(simulator.KindBucket, "legacy", kube.YAML(`region: eu-central-1`)))
		return c
	},
	prepared: awsPrepared, ownConfig: ownConfig(simulator.ConfigAPIVersion), beginnings: awsBeginnings, events: awsEvents,
	paces: []time.Duration{0, time.Second, time.Second, simulator.RetryTime},

	hasBucket: func(w *simulator.World, name string) bool { return w.S3.Get(name) != nil },
	recover: func(h *history) {
		for name := range h.owners {
			if h.S3.Get(name) != nil {
				h.S3.SetForbidden(name, false)
			}
		}
		// This is the real provider's poll, and then time for a slow failure to clear.
		h.Pass(simulator.PollInterval + 2*simulator.RetryTime + time.Minute)
	},
	checkResponse: (*history).checkRevocationGoesAlone, checkAccess: (*history).checkSharing, checkAvailable: (*history).checkAvailableInS3,
}

var onMinIO = &backend{
	histories: 4000, schemas: minioSchemas,
	newCluster: func() *simulator.Cluster {
		c := subject.NewMinIOCluster()
		c.MinIO.Buckets["legacy"] = simulator.MinIOBucket{Objects: 1, HasPolicy: true, Tags: map[string]string{"old": "tag"}}
		return c
	},
	prepared: minioPrepared, ownConfig: ownConfig(simulator.MinIOAPIVersion), beginnings: minioBeginnings, events: minioEvents,
	paces: []time.Duration{0, time.Second, time.Second, simulator.MinIOPollInterval},

	hasBucket: func(w *simulator.World, name string) bool {
		_, exists := w.MinIO.Buckets[name]
		return exists
	},
	recover: func(h *history) {
		h.MinIO.Trouble = nil
		h.Pass(2*simulator.MinIOPollInterval + time.Second)
	},
	checkResponse: (*history).checkUsersSent, checkAccess: (*history).checkUsers, checkAvailable: (*history).checkAvailableInMinIO,
	checkDeletion: (*history).checkDeletionInMinIO,
}

func ownConfig(apiVersion string) *structpb.Struct {
	return kube.YAML(`{apiVersion: ` + apiVersion + `, kind: ProviderConfig, metadata: {name: own}}`)
}
