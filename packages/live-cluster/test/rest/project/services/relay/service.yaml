implements: rest::shop
needs: { shop: rest::shop }
