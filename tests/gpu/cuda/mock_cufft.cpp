// Stands in for libcufft. Planning returns the transform's size as its status, so a test chooses the status.
#include <cufft.h>

cufftResult cufftPlanMany(cufftHandle*, int, int* n, int*, int, int, int*, int, int, cufftType, int) {
  return static_cast<cufftResult>(n[0]);
}
cufftResult cufftSetStream(cufftHandle, cudaStream_t) { return CUFFT_SUCCESS; }
cufftResult cufftExecC2C(cufftHandle, cufftComplex*, cufftComplex*, int) { return CUFFT_SUCCESS; }
cufftResult cufftExecZ2Z(cufftHandle, cufftDoubleComplex*, cufftDoubleComplex*, int) { return CUFFT_SUCCESS; }
cufftResult cufftDestroy(cufftHandle) { return CUFFT_SUCCESS; }
