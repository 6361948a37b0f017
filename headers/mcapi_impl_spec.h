/* What MCAPI leaves to each implementation. Names with WEFT in them are not in the standard. */
#ifndef MCAPI_IMPL_SPEC_H
#define MCAPI_IMPL_SPEC_H

#include "mca.h"

/* Each is a count: ids run from 0 to one less. */
#define MCAPI_MAX_DOMAIN 256
#define MCAPI_MAX_NODE 16384
#define MCAPI_MAX_PORT 65536
#define MCAPI_MIN_PORT 0
#define MCAPI_NUM_RESERVED_PORTS 0

/* These hold until MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE lowers or raises them. */
#define MCAPI_MAX_MESSAGE_SIZE 16384
#define MCAPI_MAX_PACKET_SIZE MCAPI_MAX_MESSAGE_SIZE

#define MCAPI_MIN_PRORITY 7

#define MCAPI_WEFT_MAX_PAYLOAD_SIZE 0x40000000
#define MCAPI_WEFT_DEFAULT_BUFFERS 64
#define MCAPI_WEFT_MAX_BUFFERS 0x100000
#define MCAPI_WEFT_MAX_REQUESTS 65536 /* of one node */
#define MCAPI_WEFT_MAX_GETS 16384     /* of one node, for endpoints that do not exist yet */

/* Received packets have this alignment. The program's own buffers may have any. */
#define MCAPI_BUF_ALIGN 16
#define MCAPI_DECL_ALIGNED __attribute__((aligned(MCAPI_BUF_ALIGN)))

/* Zero is none of these. */
typedef mca_uint32_t mcapi_endpoint_t;
typedef mca_uint32_t mcapi_pktchan_recv_hndl_t;
typedef mca_uint32_t mcapi_pktchan_send_hndl_t;
typedef mca_uint32_t mcapi_sclchan_recv_hndl_t;
typedef mca_uint32_t mcapi_sclchan_send_hndl_t;
typedef mca_uint64_t mcapi_request_t;

typedef struct {
  mca_uint_t type;
} mcapi_node_attributes_t;

/* All zero means the same as a null pointer. */
typedef struct {
  mca_boolean_t private_system; /* meet only the nodes of this process that ask for the same */
  mca_boolean_t shared_node;    /* the threads of this process that ask for these ids share them */
} mcapi_param_t;

/* Initializers for mcapi_param_t. */
#define MCAPI_WEFT_PRIVATE_SYSTEM {MCA_TRUE, MCA_FALSE}
#define MCAPI_WEFT_SHARED_NODE {MCA_FALSE, MCA_TRUE}

#endif
