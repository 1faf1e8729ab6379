package rds

import (
	"cmp"
	"fmt"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (p *planner) addInstance() {
	o, want := p.own[keyInstance], p.instance(p.storageNow())
	m := object(p, keyInstance, externalName(o), want)
	m.Spec.ConnectionSecret.Name = connectionSecretName(p.order)
	m.Metadata.Annotations[annotationNetwork] = p.placement.String()

	if id := p.firstID(o); id != "" {
		m.Metadata.Annotations[annotationFirstID] = id
	}
	if p.hasUnknownPassword(o) {
		m.Metadata.Annotations[annotationUnknownPassword] = "true"
	}
	if origin := p.originOf(o); origin != "" {
		m.Metadata.Annotations[annotationOrigin] = origin
	}
	if since := p.backupsSince(o, want.BackupRetentionPeriod); since != "" {
		m.Metadata.Annotations[annotationBackupsSince] = since
	}

	var after []string
	for _, r := range p.plan.Resources {
		after = append(after, r.Key)
	}
	isStale := p.explainHealth(o)
	r := add(p, keyInstance, m,
		p.plan.Connection != nil && want.AllocatedStorage == p.storageGi && isAsWanted(reported[instance](o), want), after...)
	r.StatusIsStale, r.Blocked = isStale, p.awaitsSource
}

// storageNow lets a disk wait while RDS optimizes it.
// Terraform sends all changes in one call, which would fail for hours.
func (p *planner) storageNow() int32 {
	o := p.own[keyInstance]
	if has := reported[instance](o).AllocatedStorage; has != 0 && has < p.storageGi &&
		o.Reported("status") == "storage-optimization" {
		p.plan.Hints = append(p.plan.Hints, "RDS still optimizes the disk after its last change. It grows afterwards, which can take a day.")
		return has
	}
	return p.storageGi
}

// annotationFirstID is on the Instance. It has the ID that the provider first read.
const annotationFirstID = xr.Domain + "first-id"

// firstID reports an instance that has taken the place of another.
// Without retention, the provider makes an empty one by itself.
func (p *planner) firstID(o *xr.Object) string {
	if o == nil {
		return ""
	}
	if isReplaced(o) {
		p.plan.Failures = append(p.plan.Failures, "The instance in RDS is not the one that this order had. It is empty, unless someone has restored it from a snapshot. "+
			"To accept it and give it the order's password, the platform team can run: kubectl annotate "+o.ForKubectl()+" "+annotationFirstID+"-")
	}
	return cmp.Or(o.Metadata.Annotations[annotationFirstID], o.Reported("id"))
}

// isReplaced reports whether an Instance has another instance than its first, and nobody has accepted that.
func isReplaced(o *xr.Object) bool {
	first := o.Metadata.Annotations[annotationFirstID]
	return first != "" && wasRead(o) && o.Reported("id") != first
}

func (p *planner) instance(storageGi int32) instance {
	o, spec, name := p.own[keyInstance], &p.order.Spec, p.name(keyInstance)
	was, key := sent[instance](o), p.passwordKey(o)
	want := instance{
		common: p.common(keyInstance), Identifier: name, InstanceClass: p.class, MultiAZ: spec.HighAvailability,
		// With only a major version, RDS chooses the minor one, and its upgrades are no drift.
		Engine: "postgres", EngineVersion: fmt.Sprint(p.version), AutoMinorVersionUpgrade: true,
		AllocatedStorage: storageGi, StorageType: "gp3", StorageEncrypted: true,

		DBName: backend.DatabaseName, Username: backend.UserName,
		PasswordSecretRef:    secretRef{Name: passwordSecretName(p.order), Key: key},
		AutoGeneratePassword: p.generatesPassword(key),
		Port:                 backend.Port, DBSubnetGroupName: p.name(keySubnetGroup),
		ParameterGroupName: p.name(keyParameterGroup),
		// The provider would send a change again and again until the maintenance window.
		ApplyImmediately: true,

		BackupRetentionPeriod: backend.RecoveryDays(spec, p.settings.recoveryDays),
		CopyTagsToSnapshot:    true, DeletionProtection: spec.DeletionProtection,
		FinalSnapshotIdentifier: finalSnapshotName(name, p.order),
	}
	// Terraform would replace the instance if this changed.
	if want.RestoreTo = cmp.Or(was.RestoreTo, p.restoreTo); want.RestoreTo != nil {
		// RDS refuses a name here for PostgreSQL. The copy has the source's databases.
		want.DBName = ""
	}
	// The instance of a backup may have been deleted since, which used its snapshot's name.
	if !isRestored(o) {
		want.FinalSnapshotIdentifier = cmp.Or(was.FinalSnapshotIdentifier, want.FinalSnapshotIdentifier)
	}
	// After a major upgrade in AWS, RDS would refuse the groups of the old version, and with them every other change.
	if has, family := reported[instance](o), familyVersion(p.own[keyParameterGroup]); has.ParameterGroupName != "" &&
		family != 0 && family != p.version {
		want.ParameterGroupName, want.OptionGroupName = has.ParameterGroupName, has.OptionGroupName
		p.plan.Notes = append(p.plan.Notes, "The instance was upgraded in AWS, and keeps the parameter group "+has.ParameterGroupName+". That group decides whether TLS is required.")
	}
	if p.securityGroupID != "" {
		want.VPCSecurityGroupIDs = []string{p.securityGroupID}
	}
	// Left alone, the provider would ask for the speed of the small disk, which RDS refuses.
	if storageGi >= stripedFromGi {
		want.IOPS, want.StorageThroughput = max(was.IOPS, stripedIOPS), max(was.StorageThroughput, stripedThroughput)
	}
	return want
}

// isAsWanted compares what an edit or drift can change, and what protects the data.
func isAsWanted(has, want instance) bool {
	return has.InstanceClass == want.InstanceClass && has.MultiAZ == want.MultiAZ &&
		has.AllocatedStorage == want.AllocatedStorage &&
		has.DeletionProtection == want.DeletionProtection && has.BackupRetentionPeriod == want.BackupRetentionPeriod &&
		has.StorageEncrypted && !has.PubliclyAccessible &&
		has.ParameterGroupName == want.ParameterGroupName && sameSet(has.VPCSecurityGroupIDs, want.VPCSecurityGroupIDs)
}
