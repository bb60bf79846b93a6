package iam

import "maps"

const (
	requestTag    = "aws:RequestTag/"
	resourceTag   = "aws:ResourceTag/"
	eksClusterKey = "eks:eks-cluster-name"
)

// requested holds for a request that tags what it creates as this cluster's and a pool's.
func (t table) requested() Condition {
	return allOf(t.inCluster(requestTag), t.eksTag("StringEquals"), present(requestTag+t.ownerKey()))
}

// owned holds for a resource that was created so.
func (t table) owned() Condition {
	return allOf(t.inCluster(resourceTag), present(resourceTag+t.ownerKey()))
}

// profileTags are the tags of an instance profile that the controller manages.
func (t table) profileTags(side string) Condition {
	return allOf(t.inCluster(side), equals(side+"topology.kubernetes.io/region", t.Region), present(side+"karpenter.k8s.aws/ec2nodeclass"))
}

func (t table) inCluster(side string) Condition {
	return equals(side+"kubernetes.io/cluster/"+t.Name, "owned")
}

// eksTag is the tag that controllers send from 1.0.
func (t table) eksTag(operator string) Condition {
	return either(t.since("1.0"), Condition{operator: {requestTag + eksClusterKey: {t.Name}}}, nil)
}

func (t table) ownerKey() string {
	return either(t.since("0.32"), "karpenter.sh/nodepool", "karpenter.sh/provisioner-name")
}

func equals(key string, values ...string) Condition { return Condition{"StringEquals": {key: values}} }

func present(key string) Condition { return Condition{"StringLike": {key: {"*"}}} }

func onlyTags(keys ...string) Condition {
	return Condition{"ForAllValues:StringEquals": {"aws:TagKeys": keys}}
}

func allOf(conditions ...Condition) Condition {
	all := Condition{}
	for _, condition := range conditions {
		for operator, keys := range condition {
			if all[operator] == nil {
				all[operator] = map[string]Values{}
			}
			maps.Copy(all[operator], keys)
		}
	}
	return all
}
