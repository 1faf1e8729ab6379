package rds

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
)

// This file has what the team and the platform write. No XRD checks it here, so the function meets every bad edit.

type spec struct {
	costCenter, size, region string
	version, storageGi       int
	highAvailability         bool
	retain, protect          bool
}

func (s spec) retains() bool { return s.retain || s.protect }

type settings struct {
	// generation picks each size's class.
	generation string
	smallGi    int
	newest     int
	vpc        int
	clients    []string
	config     string

	offersLarge, offersWest, areFaulty bool
}

func (s settings) class(size string) string {
	return "db." + s.generation + "." + map[string]string{"small": "large", "medium": "xlarge", "large": "2xlarge"}[size]
}

func (s settings) storageGi(size string) int {
	return map[string]int{"small": s.smallGi, "medium": 100, "large": 400}[size]
}

func (h *history) writeOrder(t *rapid.T) {
	isNew := h.Objects[order] == nil
	h.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	if h.Create(`{apiVersion: platform.example.com/v1alpha1, kind: PostgresDatabase, metadata: {namespace: shop, name: db}}`); h.Objects[order] == nil {
		return
	}
	s := h.spec
	if s.size == "" {
		s = spec{costCenter: "4711", size: "small", retain: seeded.Pick(t, "retain", true, true, false)}
	}
	for range seeded.Pick(t, "fields", 0, 1, 1, 2) {
		s.edit(t)
	}
	h.Patch(order,
		fmt.Sprintf(`spec: {costCenter: %q, size: %s, region: %s, version: %s, storageGi: %s, highAvailability: %t, retainOnDelete: %t, deletionProtection: %t}`,
			s.costCenter, s.size, orNull(s.region), orNull(s.version), orNull(s.storageGi), s.highAvailability, s.retain, s.protect))
	h.spec, h.isKept = s, h.isKept && s.retains()
	if isNew {
		h.hadDatabase = false
		if kube.IsLive(h.Objects[instance]) && h.isKept {
			h.outcomes["found again"]++
		}
	}
}

func (s *spec) edit(t *rapid.T) {
	switch seeded.Pick(t, "field", "size", "retain", "protect", "storage", "availability", "costCenter", "version", "region", "defaults") {
	case "size":
		s.size = seeded.Pick(t, "size", "small", "medium", "large")
	case "retain":
		s.retain = !s.retain
	case "protect":
		s.protect = !s.protect
	case "storage":
		s.storageGi = seeded.Pick(t, "storageGi", 150, 500, 105, 20, 10)
	case "availability":
		s.highAvailability = !s.highAvailability
	case "costCenter":
		s.costCenter = seeded.Pick(t, "costCenter", "1000", "none")
	case "version":
		s.version = seeded.Pick(t, "version", 16, 17, 18)
	case "region":
		s.region = seeded.Pick(t, "region", "eu-central-1", "eu-west-1")
	default:
		s.costCenter, s.region, s.version, s.storageGi = "4711", "", 0, 0
	}
}

func orNull[T comparable](v T) string {
	if v == *new(T) {
		return "null"
	}
	return fmt.Sprint(v)
}

const clientA, clientB = "sg-0000000a", "sg-0000000b"

func (h *history) writeSettings(t *rapid.T) {
	s := settings{
		generation: seeded.Pick(t, "generation", "m7g", "m8g"), smallGi: seeded.Pick(t, "smallGi", 20, 21, 50), newest: seeded.Pick(t, "newest", 17, 18),
		vpc: seeded.Pick(t, "vpc", 1, 1, 1, 2), config: seeded.Pick(t, "config", "aws-platform", "aws-platform", "aws-platform", "elsewhere"),
		clients:     seeded.Pick(t, "clients", []string{clientA}, []string{clientA, clientB}, []string{clientB}, nil),
		offersLarge: seeded.Pick(t, "large", true, true, false), offersWest: seeded.Pick(t, "west", true, true, false),
	}
	var sizes []string
	for _, size := range []string{"small", "medium", "large"} {
		if size != "large" || s.offersLarge {
			sizes = append(sizes, fmt.Sprintf("%s: {instanceClass: %s, storageGi: %d}", size, s.class(size), s.storageGi(size)))
		}
	}
	h.aws.PutIn(fmt.Sprint("vpc-0000000", s.vpc), fmt.Sprint("subnet-000000a", s.vpc), fmt.Sprint("subnet-000000b", s.vpc))
	network := fmt.Sprintf(`{vpcId: vpc-0000000%d, subnetIds: [subnet-000000a%[1]d, subnet-000000b%[1]d], clientSecurityGroupIds: [%s]}`,
		s.vpc, strings.Join(s.clients, ", "))
	networks := "eu-central-1: " + network
	if s.offersWest {
		networks += ", eu-west-1: " + network
	}
	h.Delete(config)
	h.Create(fmt.Sprintf(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig,
  metadata: {name: postgresdatabase-aws}, data: {installation: histories,
		versions: [16, %d], sizes: {%s}, providerConfigRef: {kind: ClusterProviderConfig, name: %s}, networks: {%s}}}`, s.newest, strings.Join(sizes,
		", "), s.config, networks))
	h.settings = s
}

func (h *history) breakSettings(t *rapid.T) {
	if fault := seeded.Pick(t, "fault", "", `sizes: 3`, `versions: []`, `networks: null`, `installation: "NOT VALID"`, `unknown: 1`); fault == "" {
		h.Delete(config)
	} else {
		h.Patch(config, `data: {`+fault+`}`)
	}
	h.settings.areFaulty = true
}
