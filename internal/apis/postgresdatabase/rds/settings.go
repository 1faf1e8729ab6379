package rds

import (
	"bytes"
	"cmp"
	"encoding/pem"
	"maps"
	"regexp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// These are AWS's default quotas.
const maxSubnets, maxClients = 20, 60

var classPattern = regexp.MustCompile(`^db(\.[a-z0-9-]+){2,}$`)

type size struct {
	class     string
	storageGi int32
}

var defaultSizes = map[order.Size]size{
	order.Small:  {"db.t4g.small", 20},
	order.Medium: {"db.m7g.large", 100},
	order.Large:  {"db.m7g.xlarge", 400},
}

// settings are those that hold, after defaults and overrides.
type settings struct {
	sizes          map[order.Size]size
	versions       []int32
	defaultRegion  string
	providerConfig v1beta1.ProviderConfigRef
	recoveryDays   *int32

	// networks stay unread until an order's region is known, because a fault in one stops only that region.
	networks     map[string]*structpb.Value
	networksRoot string
}

func readSettings(req *xr.Request, shared *xr.Settings) backend.State {
	s := &state{shared: shared, settings: settings{
		sizes: defaultSizes, versions: []int32{16, 17, 18}, defaultRegion: "eu-central-1",
		providerConfig: v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "aws-platform"},
	}}
	if req.Now != nil {
		s.now = req.Now()
	}
	*shared = xr.ReadSettings(req, v1beta1.RDSKind, req.Namespace(), &s.settings, (*settings).overlay)
	return s
}

func (s *settings) overlay(l xr.Layer) {
	layer, c := xr.DecodeLayer[v1beta1.RDSSettings](l, "networks"), l.Checker
	if layer.Sizes != nil {
		s.sizes = backend.ReadSizes(c, layer.Sizes, readSize)
	}
	if layer.Versions != nil {
		s.versions = layer.Versions
		checkVersions(c, layer.Versions)
	}
	if xr.Override(&s.defaultRegion, layer.DefaultRegion) {
		c.Require(aws.IsRegion(s.defaultRegion), "defaultRegion", s.defaultRegion, aws.RegionRule)
	}
	xr.Override(&s.providerConfig, layer.ProviderConfigRef)
	xr.CheckConfigRef(c, layer.ProviderConfigRef)
	s.recoveryDays = cmp.Or(layer.RecoveryDays, s.recoveryDays)
	order.CheckRecoveryDays(c, layer.RecoveryDays)

	// Where no layer has networks, the last one is told so.
	if networks := pbstruct.At(l.From, "networks"); networks.AsInterface() != nil || s.networks == nil {
		s.networks, s.networksRoot = networks.GetStructValue().GetFields(), l.Root
		if networks.AsInterface() != nil && networks.GetStructValue() == nil {
			c.Addf("networks", "is not a map: %s", networksFix)
		}
	}
}

const networksFix = "write an entry for each region, such as eu-central-1: {vpcId: ..., subnetIds: [...], clientSecurityGroupIds: [...]}"

// regions returns the keys of the setting networks.
func (s *settings) regions() []string { return slices.Sorted(maps.Keys(s.networks)) }

// network reads the network of a region. It is nil if the settings have none, or a faulty one.
func (s *settings) network(region string, faults *fault.List) *v1beta1.RDSNetwork {
	all := fault.Field(s.networksRoot, "networks")
	if len(s.networks) == 0 {
		faults.Addf(all, "is missing: %s", networksFix)
	}
	entry, has := s.networks[region]
	if !has {
		return nil
	}
	var n v1beta1.RDSNetwork
	c := fault.Checker{Root: fault.Key(all, region), Faults: faults}
	if !aws.IsRegion(region) {
		faults.Addf(c.Root, "is not a region: write one such as eu-central-1")
	}
	if entry.GetStructValue() == nil {
		faults.Addf(c.Root, "is not a map: write vpcId, subnetIds and clientSecurityGroupIds")
	}
	pbstruct.Decode(entry.GetStructValue(), &n, c.Root, pbstruct.RefuseUnknown, faults)
	checkNetwork(c, &n)
	if faults.Has(c.Root) {
		return nil
	}
	return &n
}

func readSize(c fault.Checker, name order.Size, given v1beta1.RDSSize) size {
	s := defaultSizes[name]
	xr.Override(&s.class, given.InstanceClass)
	c.Require(classPattern.MatchString(s.class), "instanceClass", s.class, "write an instance class, such as db.m7g.large")
	if xr.Override(&s.storageGi, given.StorageGi); s.storageGi < minStorageGi || s.storageGi > order.MaxStorageGi {
		c.Addf("storageGi", "%d is not valid on RDS: write a number from %d to %d", s.storageGi, minStorageGi, order.MaxStorageGi)
	}
	return s
}

func checkVersions(c fault.Checker, versions []int32) {
	if len(versions) == 0 {
		c.Addf("versions", "is empty: list a major version, such as 18, or remove it")
	}
	for i, v := range versions {
		if !order.IsVersion(v) {
			c.Addf(fault.Index("versions", i), "%d is not valid: write a major version of %d or later, such as 18", v, order.MinVersion)
		}
	}
}

func checkNetwork(c fault.Checker, n *v1beta1.RDSNetwork) {
	c.Require(aws.IsEC2ID("vpc", n.VPCID), "vpcId", n.VPCID, "write a VPC's ID, such as vpc-0123456789abcdef0")
	if count := len(n.SubnetIDs); count < 2 || count > maxSubnets {
		c.Addf("subnetIds", "lists %d: list 2 to %d private subnets, in at least two availability zones", count, maxSubnets)
	}
	checkIDs(c, "subnetIds", "subnet", n.SubnetIDs)

	// An empty list takes every client's access away, so leaving the field out must not mean that.
	if n.ClientSecurityGroupIDs == nil {
		c.Addf("clientSecurityGroupIds", "is missing: list the security groups that may connect, such as that of the cluster's nodes")
	}
	if count := len(n.ClientSecurityGroupIDs); count > maxClients {
		c.Addf("clientSecurityGroupIds", "lists %d: list at most %d, because each takes a rule of a security group", count, maxClients)
	}
	checkIDs(c, "clientSecurityGroupIds", "sg", n.ClientSecurityGroupIDs)
	checkCABundle(c, n.CABundle)
}

// Linux starts no program with a variable of 128 KiB, and AWS's bundle for all regions is larger.
const maxBundleKiB = 64

func checkCABundle(c fault.Checker, bundle string) {
	if len(bundle) > maxBundleKiB<<10 {
		c.Addf("caBundle", "has more than %d KiB: write the bundle of this region, not the global one", maxBundleKiB)
		return
	}
	for rest := []byte(bundle); len(bytes.TrimSpace(rest)) > 0; {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil || block.Type != "CERTIFICATE" {
			c.Addf("caBundle", "is not valid: write only certificates, in PEM")
			return
		}
	}
}

func checkIDs(c fault.Checker, field, prefix string, ids []string) {
	isID := func(id string) bool { return aws.IsEC2ID(prefix, id) }
	c.Faults.CheckSet(c.Field(field), ids, maxClients, isID, "write an ID such as "+prefix+"-0123456789abcdef0")
}
