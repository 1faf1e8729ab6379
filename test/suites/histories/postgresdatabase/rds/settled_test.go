package rds

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// This file has what must hold once everything has come to rest.

// rest runs everything until nothing is written. No time passes.
func (h *history) rest(t *rapid.T) {
	h.provider.Slow(false)
	for round, before := 0, -1; before != h.Writes; round++ {
		if before = h.Writes; round > 60 {
			h.fail("the writes never stop")
		}
		h.Step()
		h.checkAlways(t)
	}
	h.hasRestarted = false
}

func (h *history) settle(t *rapid.T) {
	// Each wait is for a poll, for Terraform's patience, or for a disk that AWS optimises.
	for calls, waits := -1, 0; calls != len(h.aws.Calls()) && waits < 4; waits++ {
		h.rest(t)
		calls, h.Now = len(h.aws.Calls()), h.Now.Add(7*time.Hour)
		h.rest(t)
	}
	if h.Objects[instance] == nil || kube.IsLive(h.Objects[instance]) {
		h.mayLoseData = false
	}
	if h.Objects[order] == nil {
		h.checkDeleted()
		return
	}
	h.checkProtection()
	h.checkReason()
	if h.provisioned().Reason == "Available" {
		h.checkAvailable()
		h.checkQuiet(t)
	}
	h.outcomes[h.provisioned().Reason]++
}

func (h *history) checkDeleted() {
	hasLostInstance := h.isDamaged && h.Objects[instance] == nil && len(h.instances) > 0
	// The groups of an instance that waits for its import cannot go.
	if h.isFailing || hasLostInstance {
		return
	}
	for _, id := range h.IDs("") {
		if !kube.IsLive(h.Objects[id]) {
			h.fail("%s never goes", id)
		}
	}
}

// checkProtection is for an order in any state.
func (h *history) checkProtection() {
	in := h.current()
	if in == nil || kube.ControllerOf(h.Objects[instance]) == "" || !kube.IsLive(h.Objects[instance]) {
		return
	}
	isManaged := !h.settings.areFaulty || !simulator.Read(h.Objects[instance]).ObservesOnly()
	// With no valid installation, a restored order cannot tell that it is the original, and only observes.
	canWrite := !h.isFailing && isManaged
	switch {
	case h.spec.retains() && h.status("onDelete") != "Retain":
		h.fail("retention does not get through")
	case h.spec.protect && h.Objects[usage] == nil, h.spec.protect && canWrite && !in.Is("deletionProtection"):
		h.fail("deletion protection does not get through")
	}
	regionIsWithdrawn := in.Region == "eu-west-1" && !h.settings.offersWest
	if h.settings.areFaulty || h.isFailing || h.isDamaged || regionIsWithdrawn {
		return
	}
	for _, client := range h.aws.Clients(in) {
		if !slices.Contains(h.settings.clients, client) {
			h.fail("%s is no longer listed, and can still connect", client)
		}
	}
}

// faultOfOrder returns the field for which an order must be refused, or "".
func (h *history) faultOfOrder() string {
	s, in := h.spec, h.current()
	switch {
	case s.costCenter == "none":
		return "costCenter"
	case s.size == "large" && !h.settings.offersLarge:
		return "size"
	case in == nil:
		return ""
	case s.region != "" && s.region != in.Region, in.Region == "eu-west-1" && !h.settings.offersWest:
		return "region"
	case s.version != 0 && !strings.HasPrefix(in.Text("engineVersionActual"), strconv.Itoa(s.version)):
		return "version"
	case s.storageGi != 0 && s.storageGi != in.Number("allocatedStorage") && 10*s.storageGi < 11*in.Number("allocatedStorage"):
		return "storageGi"
	}
	return ""
}

func (h *history) checkReason() {
	c, field := h.provisioned(), h.faultOfOrder()
	switch {
	case h.settings.areFaulty:
		if c.Reason != "InvalidSettings" {
			h.fail("the settings are faulty, and the order does not say so")
		}
	case field != "" && c.Reason == "Available", field != "" && !h.isDamaged && c.Reason != "InvalidOrder":
		h.fail("spec.%s is not refused", field)
	case c.Reason == "InvalidSettings", c.Reason == "InvalidOrder" && field == "" && h.current() != nil && !h.isFailing && !h.isDamaged:
		h.fail("the order is refused for no reason")
	case c.Reason == "ProviderError" && !h.isFailing && !h.isDamaged:
		h.fail("the provider fails for no reason")
	case c.Reason == "Creating" || c.Reason == "Configuring":
		h.fail("nothing happens any more, and the order still waits")
	}
}

func (h *history) checkAvailable() {
	equal := func(what string, want, got any) {
		if fmt.Sprint(want) != fmt.Sprint(got) {
			h.fail("%s of an Available order: want %v, got %v", what, want, got)
		}
	}
	in, s := h.current(), h.spec
	if in == nil {
		h.fail("the order is Available, and AWS has no instance")
		return
	}
	equal("Ready", "True", kube.ConditionOf(h.Objects[order], "Ready").Status)
	equal("the class", h.settings.class(s.size), in.Text("instanceClass"))
	equal("the standby", s.highAvailability, in.Is("multiAz"))
	equal("the protection", s.protect, in.Is("deletionProtection"))
	equal("the Usage", s.protect, h.Objects[usage] != nil)
	equal("the cost center", s.costCenter, in.Text("tags", "cost-center"))
	equal("onDelete", map[bool]string{true: "Retain", false: "Delete"}[s.retains()], h.status("onDelete"))
	equal("the region", in.Region, h.status("region"))
	equal("enough storage", true, 11*in.Number("allocatedStorage") > 10*cmp.Or(s.storageGi, h.settings.storageGi(s.size)))
	if !h.isDamaged {
		equal("the clients", h.settings.clients, h.aws.Clients(in))
	}
	equal("PGHOST", in.Text("address"), decoded(h.Objects[secret], "PGHOST"))
	if !h.isBlind {
		equal("PGPASSWORD", in.Password, decoded(h.Objects[secret], "PGPASSWORD"))
		address, err := url.Parse(decoded(h.Objects[secret], "DATABASE_URL"))
		equal("the error in DATABASE_URL", nil, err)
		equal("its user", url.UserPassword(in.Text("username"), in.Password), address.User)
	}
}

// checkQuiet allows a poll to write only the provider's own status.
func (h *history) checkQuiet(t *rapid.T) {
	before, calls := h.Objects[order], len(h.aws.Calls())
	spec := simulator.Read(h.Objects[instance]).Metadata
	h.provider.Poll(h.Cluster)
	h.rest(t)
	after := simulator.Read(h.Objects[instance]).Metadata
	if h.Objects[order] != before || len(h.aws.Calls()) != calls || fmt.Sprint(spec) != fmt.Sprint(after) {
		h.fail("a settled order causes a write")
	}
}
