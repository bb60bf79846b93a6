package upstream

import (
	"encoding/json"
	"net/http"
	"path"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Webhook answers an API server's ConversionReview with [Convert].
func Webhook(w http.ResponseWriter, r *http.Request) {
	var review apiextensionsv1.ConversionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
		http.Error(w, "want a ConversionReview", http.StatusBadRequest)
		return
	}
	converted, err := convertAll(review.Request)
	result := metav1.Status{Status: metav1.StatusSuccess}
	if err != nil {
		result = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
	}
	review.Response = &apiextensionsv1.ConversionResponse{UID: review.Request.UID, ConvertedObjects: converted, Result: result}
	review.Request = nil
	w.Header().Set("Content-Type", "application/json")
	// If the write fails, the API server reports that to the test.
	_ = json.NewEncoder(w).Encode(review)
}

func convertAll(request *apiextensionsv1.ConversionRequest) ([]runtime.RawExtension, error) {
	var all []runtime.RawExtension
	for _, raw := range request.Objects {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(raw.Raw); err != nil {
			return nil, err
		}
		converted, err := Convert(object, path.Base(request.DesiredAPIVersion))
		if err != nil {
			return nil, err
		}
		all = append(all, runtime.RawExtension{Object: converted})
	}
	return all, nil
}
