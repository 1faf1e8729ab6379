package s3

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

type inventoryParameters struct {
	Name     string   `json:"name"`
	Enabled  bool     `json:"enabled"`
	Versions string   `json:"includedObjectVersions"`
	Fields   []string `json:"optionalFields"`
	Schedule struct {
		Frequency string `json:"frequency"`
	} `json:"schedule"`
	Destination struct {
		Bucket struct {
			ARN    string `json:"bucketArn"`
			Format string `json:"format"`
		} `json:"bucket"`
	} `json:"destination"`
}

func planInventory(b *bucket) *desired {
	if b.options.Inventory == "" {
		return nil
	}
	p := inventoryParameters{
		Name: partName, Enabled: true, Versions: "All",
		Fields: []string{"ETag", "EncryptionStatus", "LastModifiedDate", "ReplicationStatus", "Size", "StorageClass"},
	}
	p.Schedule.Frequency = b.options.Inventory
	// S3 puts each list under its bucket's name, so it needs no prefix.
	p.Destination.Bucket.ARN = aws.BucketARN(b.Region, b.in.Settings.InventoryBuckets[b.Region])
	p.Destination.Bucket.Format = "CSV"
	return want(p, func(got inventoryParameters) bool {
		return got.Name == p.Name && got.Enabled && got.Versions == p.Versions && got.Schedule == p.Schedule &&
			got.Destination == p.Destination && sameIDs(got.Fields, p.Fields)
	})
}

// InventoryOnlyTo returns an inventory's forProvider, switched off unless it goes to a bucket.
func InventoryOnlyTo(o *composed.Object, bucket string) *structpb.Struct {
	sent := pbstruct.As[inventoryParameters](o.Spec.ForProvider)
	if sent.Name != partName || aws.BucketOfARN(sent.Destination.Bucket.ARN) == bucket {
		return o.Spec.ForProvider
	}
	return pbstruct.Set(o.Spec.ForProvider, structpb.NewBoolValue(false), "enabled")
}
