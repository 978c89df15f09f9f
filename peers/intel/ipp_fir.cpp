// The engine ipp-fir.
#include "peers/intel/ipp_fir.h"

namespace wavebench::intel {
namespace {

const bool has_ipp_fir = register_peer("ipp-fir", "peer: Intel IPP's ippsFIRSR, a mask at a time",
                                       plan_with<ByRows<IppFir>::Engine>);

}  // namespace
}  // namespace wavebench::intel
