package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// DiscoveryTag is the tag by which EC2NodeClasses usually select subnets and security groups.
const DiscoveryTag = "karpenter.sh/discovery"

// The things in AWS that an EC2NodeClass selects.
const (
	SecurityGroup = "security group"
	Subnet        = "subnet"
	Parameter     = "SSM parameter"
)

// A Selected is a place that gives a subnet or a security group the discovery tag, or an SSM parameter its value.
type Selected struct {
	Kind string
	// Name is the tag's value or the parameter's name, and is empty unless it is written out.
	Name string
	// Form is the same for places that differ only in the name of their block and of their cluster.
	Form string
	Line int
}

// SelectedIn reads the blocks of one file, and follows no reference.
func SelectedIn(name, text string) []Selected {
	if !strings.Contains(text, DiscoveryTag) && !strings.Contains(text, "aws_ssm_parameter") {
		return nil
	}
	source := func(x hclsyntax.Expression) string {
		if x == nil {
			return ""
		}
		return string(x.Range().SliceBytes([]byte(text)))
	}
	var found []Selected
	body, _ := Parse(name, text)
	for _, block := range body.Blocks {
		kind := literal(argument(block, "source"))
		if block.Type == "resource" && len(block.Labels) > 0 {
			kind = block.Labels[0]
		} else if block.Type != "module" {
			continue
		}
		line := block.TypeRange.Start.Line
		switch target := source(argument(block, "for_each")) + source(argument(block, "resource_id")); {
		case kind == "aws_ssm_parameter":
			parameter := literal(argument(block, "name"))
			value := source(argument(block, "value")) + source(argument(block, "insecure_value"))
			found = append(found, Selected{Parameter, parameter, parameter + "=" + value, line})
		case kind == "aws_ec2_tag" && literal(argument(block, "key")) == DiscoveryTag:
			found = append(found, Selected{taggedBy(target), literal(argument(block, "value")), kind, line})
		default:
			found = append(found, tagsIn(block, kind)...)
		}
	}
	return found
}

func tagsIn(block *hclsyntax.Block, kind string) []Selected {
	var found []Selected
	for name, attribute := range block.Body.Attributes {
		tagged := taggedBy(kind + " " + name)
		// The module gives its tags to the security groups that it creates.
		if name == "tags" && kind == "terraform-aws-modules/eks/aws" {
			tagged = SecurityGroup
		}
		visit(attribute.Expr, func(node hclsyntax.Node) {
			object, _ := node.(*hclsyntax.ObjectConsExpr)
			if object == nil || tagged == "" {
				return
			}
			for _, item := range object.Items {
				if literal(item.KeyExpr) == DiscoveryTag {
					found = append(found, Selected{tagged, literal(item.ValueExpr), name, item.KeyExpr.Range().Start.Line})
				}
			}
		})
	}
	return found
}

// taggedBy is empty for words that name neither, and for a rule of a security group.
func taggedBy(words string) string {
	switch words = strings.ReplaceAll(words, "-", "_"); {
	case strings.Contains(words, "_rule"):
	case strings.Contains(words, "security_group"):
		return SecurityGroup
	case strings.Contains(words, "subnet"):
		return Subnet
	}
	return ""
}

// literal is empty for anything but a quoted text with no interpolation.
func literal(x hclsyntax.Expression) string {
	if key, isKey := x.(*hclsyntax.ObjectConsKeyExpr); isKey {
		x = key.Wrapped
	}
	if template, isText := x.(*hclsyntax.TemplateExpr); !isText || !template.IsStringLiteral() {
		return ""
	}
	text, _ := constant(x)
	return text
}
