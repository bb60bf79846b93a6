package iam

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Cluster is what a policy is scoped to.
type Cluster struct {
	Name, Region, Account string
	Partition             string   // the region's, if empty
	NodeRoles             []string // ARNs; upstream's KarpenterNodeRole-<name>, if empty
	Queue                 string   // the interruption queue's name; the cluster's, if empty
	NoQueue               bool     // the controller runs without one
}

// These also keep wildcards and policy variables, which would widen a grant, out of ARNs and conditions.
var (
	clusterName   = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,99}$`)
	regionName    = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)
	accountID     = regexp.MustCompile(`^\d{12}$`)
	queueName     = regexp.MustCompile(`^[\w-]{1,80}$`)
	roleARN       = regexp.MustCompile(`^arn:([a-z-]+):iam::\d{12}:role/[\w+=,.@/*-]+$`)
	regionsByHome = []struct{ prefix, partition string }{
		{"cn-", "aws-cn"},
		{"us-gov-", "aws-us-gov"},
		{"us-iso-", "aws-iso"},
		{"us-isob-", "aws-iso-b"},
		{"eu-isoe-", "aws-iso-e"},
		{"us-isof-", "aws-iso-f"},
		{"eusc-", "aws-eusc"},
	}
)

func partitionOf(region string) string {
	for _, home := range regionsByHome {
		if strings.HasPrefix(region, home.prefix) {
			return home.partition
		}
	}
	return "aws"
}

// complete reports every bad input, and fills in the defaults.
func (c Cluster) complete() (Cluster, error) {
	var problems []error
	need := func(ok bool, format, value string) {
		if !ok {
			problems = append(problems, fmt.Errorf(format, value))
		}
	}
	partition := partitionOf(c.Region)
	need(clusterName.MatchString(c.Name), "--cluster-name %q is not an EKS cluster's name: up to 100 letters, digits, - and _", c.Name)
	need(regionName.MatchString(c.Region), "--region %q is not a region such as eu-west-1", c.Region)
	need(accountID.MatchString(c.Account), "--account %q is not an account id of 12 digits", c.Account)
	need(c.Partition == "" || c.Partition == partition, "--partition %q does not hold the region, which is in "+partition, c.Partition)
	need(c.Queue == "" || queueName.MatchString(c.Queue),
		"--queue %q is not a queue's name: up to 80 letters, digits, - and _, not an ARN or URL", c.Queue)
	for _, role := range c.NodeRoles {
		match := roleARN.FindStringSubmatch(role)
		need(match != nil && match[1] == partition, "--node-role-arn %q is not of the form arn:"+partition+":iam::<account>:role/<name>", role)
	}
	c.Partition = partition
	return c.withDefaults(), errors.Join(problems...)
}

func (c Cluster) withDefaults() Cluster {
	c.Queue = cmp.Or(c.Queue, c.Name)
	c.NodeRoles = slices.Compact(slices.Sorted(slices.Values(c.NodeRoles)))
	if len(c.NodeRoles) == 0 {
		c.NodeRoles = c.arn("iam", "", c.Account, "role/KarpenterNodeRole-"+c.Name)
	}
	return c
}

func (c Cluster) arn(service, region, account, resource string) Values {
	return Values{strings.Join([]string{"arn", c.Partition, service, region, account, resource}, ":")}
}

// ec2 returns the ARNs of all resources of the given types in the region.
func (c Cluster) ec2(types ...string) Values {
	var arns Values
	for _, t := range types {
		account := "*"
		if t == "image" || t == "snapshot" { // their ARNs name no account
			account = ""
		}
		arns = append(arns, c.arn("ec2", c.Region, account, t+"/*")...)
	}
	return arns
}

func (c Cluster) eks() Values   { return c.arn("eks", c.Region, c.Account, "cluster/"+c.Name) }
func (c Cluster) queue() Values { return c.arn("sqs", c.Region, c.Account, c.Queue) }
