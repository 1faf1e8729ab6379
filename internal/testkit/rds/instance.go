package rds

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// createTime is how long AWS takes for an instance that nobody waits for.
const createTime = 10 * time.Minute

// The limits of a gp3 disk for PostgreSQL, in GiB. From stripedFrom on, it has more IOPS and throughput.
const minStorage, stripedFrom, maxStorage = 20, 400, 65536

var (
	namePattern  = regexp.MustCompile(`^[a-z](-?[a-z0-9])*$`)
	classPattern = regexp.MustCompile(`^db\.[a-z]+[0-9][a-z]*\.(micro|small|medium|large|[0-9]*xlarge)$`)

	instanceDefaults = kube.YAML(`{
		backupRetentionPeriod: 0, backupTarget: region, backupWindow: "02:11-02:41", caCertIdentifier: rds-ca-rsa2048-g1,
		databaseInsightsMode: standard, dbSubnetGroupName: default, engineLifecycleSupport: open-source-rds-extended-support,
		engineVersion: "18", licenseModel: postgresql-license, maintenanceWindow: "sun:03:20-sun:03:50", multiAz: false,
		networkType: IPV4, port: 5432, storageType: gp2}`)
)

func majorOf(version string) int {
	major, _, _ := strings.Cut(version, ".")
	n, _ := strconv.Atoi(major)
	return n
}

func createInstance(q *request, r *Resource) error {
	r.Fields, r.Password = kube.Merge(instanceDefaults, r.Fields), q.password
	if err := restoreInstance(q, r); err != nil {
		return err
	}
	name := r.Text("identifier")
	switch {
	case q.instanceNamed(q.Place, name) != nil:
		return errors.New("DBInstanceAlreadyExists: DB instance already exists")
	case r.Text("engine") != "postgres":
		return errors.New("InvalidParameterValue: Invalid DB engine")
	case r.Text("username") == "" || r.Text("username") == "rdsadmin":
		return errors.New("InvalidParameterValue: MasterUsername is missing or reserved")
	}
	if err := cmp.Or(checkInstance(q, r), setSpeed(r, r.Number("iops"), r.Number("storageThroughput"))); err != nil {
		return err
	}
	r.ID, r.creating, r.backedUpSince = q.newID("db-%026d"), q.now.Add(createTime), q.now
	major := strconv.Itoa(majorOf(r.Text("engineVersion")))
	r.Fields = kube.Merge(pbstruct.Encode(struct {
		Zone        string `json:"availabilityZone"`
		Options     string `json:"optionGroupName"`
		Parameters  string `json:"parameterGroupName"`
		ResourceID  string `json:"resourceId"`
		ARN         string `json:"arn"`
		Address     string `json:"address"`
		VersionUsed string `json:"engineVersionActual"`
	}{
		q.Region + "a", "default:postgres-" + major, "default.postgres" + major, r.ID, q.arn("rds", "db:"+name),
		fmt.Sprintf("%s.c%s.%s.rds.amazonaws.com", name, q.Account, q.Region), actualVersion(r.Text("engineVersion")),
	}), r.Fields)
	if r.Is("storageEncrypted") && r.Text("kmsKeyId") == "" {
		r.Fields = pbstruct.SetText(r.Fields, q.arn("kms", "key/0a1b2c3d-0000-4000-8000-000000000001"), "kmsKeyId")
	}
	return nil
}

// actualVersion is what AWS makes of a major version alone.
func actualVersion(version string) string {
	if strings.Contains(version, ".") {
		return version
	}
	return version + ".3"
}

func (a *AWS) instanceNamed(in Place, name string) *Resource {
	return a.first(Instance, in, func(r *Resource) bool { return r.Text("identifier") == name })
}

func checkInstance(q *request, r *Resource) error {
	name, major, storage := r.Text("identifier"), majorOf(r.Text("engineVersion")), r.Number("allocatedStorage")
	switch {
	case !namePattern.MatchString(name) || len(name) > 63:
		return errors.New("InvalidParameterValue: The parameter DBInstanceIdentifier is not a valid identifier")
	case major < 14 || major > 18:
		return fmt.Errorf("InvalidParameterCombination: Cannot find version %s for postgres", r.Text("engineVersion"))
	case !classPattern.MatchString(r.Text("instanceClass")):
		return errors.New("InvalidParameterValue: Invalid DB Instance class: " + r.Text("instanceClass"))
	case storage < minStorage || storage > maxStorage:
		return errors.New("InvalidParameterCombination: Invalid storage size for engine name postgres and storage type " + r.Text("storageType"))
	case r.Number("maxAllocatedStorage") != 0 && 10*r.Number("maxAllocatedStorage") < 11*storage:
		return errors.New("InvalidParameterCombination: Max storage size must be at least 10% greater than storage size")
	case len(r.Password) < 8 || strings.ContainsAny(r.Password, `/"@ `):
		return errors.New("InvalidParameterValue: The parameter MasterUserPassword is not a valid password")
	}
	return checkGroupsOf(q, r)
}

func checkGroupsOf(q *request, r *Resource) error {
	subnets := q.byID(SubnetGroup, q.Place, r.Text("dbSubnetGroupName"))
	if subnets == nil {
		return fmt.Errorf("DBSubnetGroupNotFoundFault: DBSubnetGroup '%s' not found", r.Text("dbSubnetGroupName"))
	}
	if name := r.Text("parameterGroupName"); name != "" && !strings.HasPrefix(name, "default.") {
		parameters := q.byID(ParameterGroup, q.Place, name)
		if parameters == nil {
			return errors.New("DBParameterGroupNotFound: DBParameterGroup not found: " + name)
		}
		if family := parameters.Text("family"); family != fmt.Sprint("postgres", majorOf(r.Text("engineVersion"))) {
			return fmt.Errorf("InvalidParameterCombination: The parameter group %s with DBParameterGroupFamily %s can't be used for this instance", name, family)
		}
	}
	for _, id := range pbstruct.Texts(r.Fields, "vpcSecurityGroupIds") {
		group := q.byID(SecurityGroup, q.Place, id)
		if group == nil {
			return errors.New("InvalidParameterValue: Invalid security group , groupId= " + id)
		}
		if vpc := subnets.Text("vpcId"); vpc != "" && vpc != group.Text("vpcId") {
			return errors.New("InvalidParameterCombination: The DB instance and EC2 security group are in different VPCs")
		}
	}
	return nil
}

// setSpeed takes the IOPS and the throughput of a request. Zero was not sent.
func setSpeed(r *Resource, iops, throughput int) error {
	isStriped := r.Number("allocatedStorage") >= stripedFrom
	switch {
	case r.Text("storageType") != "gp3":
		return nil
	case !isStriped && iops+throughput > 0:
		return errors.New("InvalidParameterCombination: You can't specify IOPS or storage throughput for engine postgres and a storage size less than 400")
	case !isStriped:
		iops, throughput = 3000, 125
	case iops != 0 && iops < 12000, throughput != 0 && throughput < 500:
		return errors.New("InvalidParameterCombination: Invalid iops or throughput for engine name postgres and storage type gp3")
	default:
		iops, throughput = max(iops, r.Number("iops"), 12000), max(throughput, r.Number("storageThroughput"), 500)
	}
	r.Fields = pbstruct.Set(pbstruct.Set(r.Fields, structpb.NewNumberValue(float64(iops)), "iops"),
		structpb.NewNumberValue(float64(throughput)), "storageThroughput")
	return nil
}

func updateInstance(q *request, r, was *Resource) error {
	// Tags and Terraform's own arguments need no ModifyDBInstance. applyImmediately does.
	if !slices.ContainsFunc(q.changed, func(name string) bool {
		isSentToRDS := name != "tags" && !slices.Contains(instanceLocals, name)
		return name == "applyImmediately" || isSentToRDS
	}) {
		return nil
	}
	if q.has("password") && q.password != "" {
		r.Password = q.password
	}
	switch {
	case statusOf(was, q.now) == "storage-full" && q.has("allocatedStorage"):
		r.Fields = pbstruct.Without(r.Fields, "status")
	case statusOf(was, q.now) != "available" && statusOf(was, q.now) != "storage-optimization":
		return errors.New("InvalidDBInstanceState: Database instance is not in available state")
	case q.has("dbSubnetGroupName"):
		return errors.New("InvalidVPCNetworkStateFault: You cannot move a DB instance to another subnet group of the same VPC")
	case majorOf(r.Text("engineVersion")) != majorOf(was.Text("engineVersion")) && !pbstruct.IsTrue(q.want, "allowMajorVersionUpgrade"):
		return errors.New("InvalidParameterCombination: The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version")
	case q.has("identifier") && q.instanceNamed(q.Place, r.Text("identifier")) != nil:
		return errors.New("DBInstanceAlreadyExists: DB instance already exists")
	}
	if err := cmp.Or(checkInstance(q, r), changeStorage(q, r, was)); err != nil {
		return err
	}
	if q.has("backupRetentionPeriod") {
		r.backedUpSince = earliestRestorable(was, q.now)
	}
	if q.has("engineVersion") {
		r.Fields = pbstruct.SetText(r.Fields, actualVersion(r.Text("engineVersion")), "engineVersionActual")
	}
	// These wait for the maintenance window. Until then each read shows the old value, and the provider writes again.
	if !pbstruct.IsTrue(q.want, "applyImmediately") {
		r.Fields = kube.Merge(r.Fields,
			only(was.Fields, "allocatedStorage", "engineVersion", "engineVersionActual", "identifier", "instanceClass", "iops", "multiAz", "storageThroughput"))
		r.optimizing = was.optimizing
	}
	return nil
}

func (q *request) has(change string) bool { return slices.Contains(q.changed, change) }

func changeStorage(q *request, r, was *Resource) error {
	if !q.has("allocatedStorage") && !q.has("iops") && !q.has("storageThroughput") {
		return nil
	}
	switch from, to := was.Number("allocatedStorage"), r.Number("allocatedStorage"); {
	case to < from:
		return errors.New("InvalidParameterCombination: Invalid storage size for engine name postgres: storage cannot be reduced")
	case q.now.Before(was.optimizing):
		return passingError{
			errors.New("InvalidParameterCombination: You can't currently modify the storage of this DB instance because the previous storage change is being optimized"),
			time.Hour,
		}
	// AWS rounds a small step up to a tenth. The provider then asks for less storage, for ever.
	case to > from && 10*to < 11*from:
		r.Fields = pbstruct.Set(r.Fields, structpb.NewNumberValue(float64((11*from+9)/10)), "allocatedStorage")
	}
	// For a striped disk Terraform sends the IOPS that it knows, even if those are still a small disk's.
	iops, throughput := 0, 0
	if q.has("iops") || q.has("storageThroughput") || r.Number("allocatedStorage") >= stripedFrom {
		iops = r.Number("iops")
	}
	if q.has("storageThroughput") {
		throughput = r.Number("storageThroughput")
	}
	r.optimizing = q.now.Add(q.OptimizeTime)
	return setSpeed(r, iops, throughput)
}

func deleteInstance(q *request, r *Resource) error {
	final := snapshot{q.Place, strings.ToLower(pbstruct.Text(q.want, "finalSnapshotIdentifier"))}
	skips := pbstruct.IsTrue(q.want, "skipFinalSnapshot")
	keepsProtection := pbstruct.IsTrue(q.want, "deletionProtection") || !pbstruct.IsTrue(q.want, "applyImmediately")
	switch {
	case !skips && final.name == "":
		return errors.New("final_snapshot_identifier is required when skip_final_snapshot is false")
	// Otherwise Terraform switches the protection off itself.
	case r.Is("deletionProtection") && keepsProtection:
		return errors.New("InvalidParameterCombination: Cannot delete protected DB Instance, please disable deletion protection and try again")
	case skips:
		return nil
	case !namePattern.MatchString(final.name) || len(final.name) > 255:
		return errors.New("InvalidParameterValue: The parameter FinalDBSnapshotIdentifier is not a valid identifier")
	case q.snapshots[final] != "":
		return fmt.Errorf("DBSnapshotAlreadyExists: Cannot create the snapshot because a snapshot with the identifier %s already exists", final.name)
	case slices.Contains([]string{"failed", "incompatible-network", "incompatible-restore"}, r.Text("status")):
		return fmt.Errorf("InvalidDBInstanceState: Instance is in the state %s, so no snapshot can be taken", r.Text("status"))
	case q.now.Before(r.creating):
		return errors.New("InvalidDBInstanceState: Instance is currently creating - a final snapshot cannot be taken")
	}
	q.snapshots[final] = r.ID
	return nil
}

// statusOf gives a status that Edit has set, such as stopped, unless AWS is at work.
func statusOf(r *Resource, now time.Time) string {
	switch {
	case now.Before(r.creating):
		return "creating"
	case now.Before(r.optimizing):
		return cmp.Or(r.Text("status"), "storage-optimization")
	}
	return cmp.Or(r.Text("status"), "available")
}

// describeInstance is what a read returns. An instance has no address while it is created.
func (a *AWS) describeInstance(r *Resource, now time.Time) *structpb.Struct {
	fields := pbstruct.SetText(r.Fields, statusOf(r, now), "status")
	if now.Before(r.creating) {
		return pbstruct.Without(fields, "address")
	}
	if r.Number("backupRetentionPeriod") > 0 {
		fields = pbstruct.SetText(fields, a.latestRestorable(now).Format(time.RFC3339), "latestRestorableTime")
	}
	return pbstruct.SetText(fields, fmt.Sprint(r.Text("address"), ":", r.Number("port")), "endpoint")
}
