package ami_test

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
)

func TestBoundsOfReleases(t *testing.T) {
	for _, c := range []struct {
		alias string
		minor ami.Minor
		want  ami.Availability
	}{
		{"al2023@v20250514", 33, ami.Missing}, {"al2023@v20250519", 33, ami.Available}, {"al2023@v20251103", 34, ami.Available},
		{"al2023@v20260318", 29, ami.Available}, {"al2023@v20260319", 29, ami.Missing}, {"al2023@v20260901", 30, ami.Unknown},
		{"al2023@v20260505", 36, ami.Missing}, {"al2023@v20260520", 36, ami.Unknown}, {"al2023@v20260610", 36, ami.Available},
		{"al2023@v20240213", 37, ami.Unknown}, {"al2023@v20240101", 28, ami.Unknown}, {"al2023@v20240101", 0, ami.Unknown},
		{"al2023@latest", 37, ami.Available}, {"al2023@${RELEASE}", 34, ami.Unknown}, {"windows2022@latest", 34, ami.Available},
		{"al2@v20251209", 32, ami.Available}, {"al2@v20260114", 32, ami.Missing}, {"al2@latest", 33, ami.Missing},
		{"bottlerocket@1.9.0", 31, ami.Missing}, {"bottlerocket@v1.22.0", 31, ami.Available}, {"bottlerocket@v1.100.0", 35, ami.Available},
		{"bottlerocket@v1.57.0", 29, ami.Available}, {"bottlerocket@v1.58.0", 29, ami.Missing}, {"bottlerocket@v1.60.0", 36, ami.Missing},
	} {
		if got, why := ami.ParseAlias(c.alias).For(c.minor); got != c.want || (why != "") != (got == ami.Missing) {
			t.Errorf("%s on %s: got %d (%s), want %d", c.alias, c.minor, got, why, c.want)
		}
	}
}

func TestNamesOfImages(t *testing.T) {
	for name, want := range map[string]string{
		"amazon-eks-node-al2023-arm64-standard-1.32-v20250228":                                       "al2023@v20250228 1.32",
		"amazon-eks-node-al2023-x86_64-nvidia-560-1.31-v20241121":                                    "al2023@v20241121 1.31",
		"amazon-eks-gpu-node-1.30-v20240625":                                                         "al2@v20240625 1.30",
		"bottlerocket-aws-k8s-1.31-nvidia-aarch64-v1.26.0-85f0d68c":                                  "bottlerocket@v1.26.0 1.31",
		"/aws/service/eks/optimized-ami/1.30/amazon-linux-2/amazon-eks-node-1.30-v20240625/image_id": "al2@v20240625 1.30",
		"/aws/service/eks/optimized-ami/1.30/amazon-linux-2023/x86_64/standard/recommended/image_id": "@ 1.0",
		"amazon-eks-node-al2023-x86_64-standard-1.32-*":                                              "@ 1.0",
		"hardened-amazon-eks-node-1.30-v20240625":                                                    "@ 1.0",
	} {
		if image := ami.ImageOf(name); image.String()+" "+image.Minor.String() != want {
			t.Errorf("%s: got %v, want %s", name, image, want)
		}
	}
}
